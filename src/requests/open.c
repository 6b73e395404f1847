#include "requests/open.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/platform/files.h"
#include "discovery/hash.h"
#include "requests/records.h"

enum { DEEPEST_FOLDER = 16 };

/* What file managers and archivers leave behind. */
static bool is_litter(const char *name) {
    return *name == '.' || ilap_equal(name, "__MACOSX") || ilap_equal(name, "Thumbs.db") ||
           ilap_equal(name, "desktop.ini");
}

/* An ONNX test data set, or a folder with an array for each input. */
static bool is_one_request(ilap_arena *arena, const char *folder, size_t depth) {
    return ilap_is_file(ilap_path_join(arena, folder, "input_0.pb")) ||
           (depth && ilap_glob(arena, folder, "*.npy").count);
}

static bool list_files(ilap_arena *arena, ilap_request_set *set, const char *path, size_t depth,
                       ilap_error *error) {
    bool is_folder = ilap_is_folder(path);
    if (set->places.count + set->left_out.count > ILAP_MOST_REQUESTS)
        return ILAP_FAIL(error, "%s has more than %d files, which is the limit", set->path,
                         ILAP_MOST_REQUESTS);
    if (depth > DEEPEST_FOLDER)
        return ILAP_FAIL(error, "%s is more than %d folders deep; a link may lead in a circle",
                         path, DEEPEST_FOLDER);
    if (is_folder ? is_one_request(arena, path, depth)
                  : ilap_kind_of_file(path) != ILAP_OTHER_FILE) {
        ILAP_PUSH(arena, &set->places, {path});
        return true;
    }
    if (!is_folder) ILAP_PUSH(arena, &set->left_out, path);
    if (is_folder && access(path, R_OK | X_OK) != 0)
        return ILAP_FAIL(error, "cannot read %s: %s", path, strerror(errno));
    ilap_strings names = ilap_list_folder(arena, path);
    ILAP_EACH (name, &names)
        if (!is_litter(*name) &&
            !list_files(arena, set, ilap_path_join(arena, path, *name), depth + 1, error))
            return false;
    return true;
}

/* Chains the hash of one more file to those before it. */
static bool add_hash(char hash[ILAP_HASH_SIZE], const char *path, ilap_error *error) {
    ilap_arena arena = {0};
    ilap_strings inside = ilap_list_folder(&arena, path);
    const char *own = ilap_is_folder(path) ? "" : ilap_hash_file_afresh(&arena, path, error);
    bool sound = own != NULL;
    if (sound)
        memcpy(hash, ilap_hash_text(&arena, ilap_format(&arena, "%s%s", hash, own)),
               ILAP_HASH_SIZE);
    ILAP_EACH (name, &inside)
        if (sound && ilap_kind_of_file(*name) == ILAP_ARRAY_FILE && !is_litter(*name))
            sound = add_hash(hash, ilap_path_join(&arena, path, *name), error);
    ilap_arena_free(&arena);
    return sound;
}

static ilap_file_kind kind_of(const char *path) {
    return ilap_is_folder(path) ? ILAP_ARRAY_FILE : ilap_kind_of_file(path);
}

/* Beside photographs there may be an array of their labels. */
static void keep_commonest_kind(ilap_arena *arena, ilap_request_set *set) {
    size_t counts[ILAP_AUDIO_FILE + 1] = {0}, kept = 0;
    ilap_file_kind commonest = ILAP_OTHER_FILE;
    ILAP_EACH (place, &set->places) {
        ilap_file_kind kind = kind_of(place->path);
        if (++counts[kind] > counts[commonest]) commonest = kind;
    }
    ILAP_EACH (place, &set->places)
        if (kind_of(place->path) == commonest)
            set->places.items[kept++] = *place;
        else
            ILAP_PUSH(arena, &set->left_out, place->path);
    set->places.count = kept;
}

static bool open_files(ilap_arena *arena, ilap_request_set *set, ilap_error *error) {
    if (!list_files(arena, set, set->path, 0, error)) return false;
    keep_commonest_kind(arena, set);
    if (set->places.count) return true;
    ilap_error_set(error, "the folder %s holds no requests%s%s", set->path,
                   set->left_out.count ? ", only files such as " : "",
                   set->left_out.count ? set->left_out.items[0] : "");
    return ILAP_HINT(error,
                     "It may hold .npz, .npy or .pb arrays, test_data_set folders, PNG or "
                     "JPEG images, or audio. For text, name one file with a request a line.");
}

ilap_request_set *ilap_open_requests(ilap_arena *arena, const char *path, const char *scratch,
                                     ilap_error *error) {
    ilap_request_set *set = ILAP_NEW(arena, ilap_request_set, 1);
    set->path = path;
    set->folder = mkdtemp(ilap_format(arena, "%s/requests-XXXXXX", scratch));
    if (!set->folder) {
        ilap_error_set(error, "cannot make a folder in %s: %s", scratch, strerror(errno));
        return NULL;
    }
    bool has_files = ilap_is_folder(path) || (ilap_is_file(path) && ilap_kind_of_file(path));
    if (!(has_files ? open_files : ilap_spool_records)(arena, set, error)) return NULL;
    char *hash = ILAP_NEW(arena, char, ILAP_HASH_SIZE);
    if (set->sha256) memcpy(hash, set->sha256, ILAP_HASH_SIZE);
    set->sha256 = hash;
    ILAP_EACH (place, &set->places)
        if (place->path && !add_hash(hash, place->path, error)) return NULL;
    ILAP_EACH (named, &set->named_files)
        if (!add_hash(hash, *named, error)) return NULL;
    return set;
}
