#include "core/platform/files.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/buffer.h"
#include "core/base/suggest.h"
#include "core/base/text.h"
#include "core/platform/raw_files.h"
#include "native.h"

bool ilap_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool ilap_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool ilap_is_separator(char letter) { return letter && strchr(ILAP_SEPARATORS, letter); }

bool ilap_path_is_absolute(const char *path) { return ilap_root_length(path) > 0; }

const char *ilap_path_join(ilap_arena *arena, const char *folder, const char *name) {
    size_t length = strlen(folder);
    return ilap_format(arena, "%s%s%s", folder,
                       length && !ilap_is_separator(folder[length - 1]) ? "/" : "", name);
}

const char *ilap_path_name(const char *path) {
    const char *root_end = path + ilap_root_length(path), *name = path + strlen(path);
    while (name > root_end && !ilap_is_separator(name[-1])) name--;
    return name;
}

const char *ilap_path_folder(ilap_arena *arena, const char *path) {
    size_t length = (size_t)(ilap_path_name(path) - path);
    return length ? ilap_strndup(arena, path, ILAP_MAX(length - 1, ilap_root_length(path))) : ".";
}

const char *ilap_path_resolve(ilap_arena *arena, const char *path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? ilap_strdup(arena, resolved) : path;
}

const char *ilap_path_absolute(ilap_arena *arena, const char *path) {
    return ilap_path_is_absolute(path) ? path
                                       : ilap_path_join(arena, ilap_path_resolve(arena, "."), path);
}

ilap_strings ilap_path_parts(ilap_arena *arena, const char *path) {
    for (const char *separator = ILAP_SEPARATORS; *separator; separator++)
        path = ilap_replace_char(arena, path, *separator, '/');
    return ilap_split(arena, path, '/');
}

ilap_strings ilap_split_path_list(ilap_arena *arena, const char *list) {
    ilap_strings all = ilap_split(arena, list ? list : "", ILAP_LIST_SEPARATOR), folders = {0};
    ILAP_EACH (folder, &all)
        if (**folder) ILAP_PUSH(arena, &folders, *folder);
    return folders;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

ilap_strings ilap_list_folder(ilap_arena *arena, const char *folder) {
    ilap_strings all = ilap_read_folder(arena, folder), names = {0};
    ILAP_EACH (name, &all)
        if (strcmp(*name, ".") != 0 && strcmp(*name, "..") != 0) ILAP_PUSH(arena, &names, *name);
    if (names.count) qsort((void *)names.items, names.count, sizeof *names.items, compare_names);
    return names;
}

static void add_matches(ilap_arena *arena, const char *folder, const char *pattern,
                        ilap_strings *paths) {
    size_t length = strcspn(pattern, "/");
    const char *part = ilap_strndup(arena, pattern, length);
    bool is_wild = strpbrk(part, "*?[");
    ilap_strings names =
        is_wild ? ilap_list_folder(arena, *folder ? folder : ".") : (ilap_strings){&part, 1, 0};
    ILAP_EACH (name, &names) {
        if (is_wild && fnmatch(part, *name, ILAP_FILE_NAME_MATCH) != 0) continue;
        const char *path = ilap_path_join(arena, folder, *name);
        if (pattern[length])
            add_matches(arena, path, pattern + length + 1, paths);
        else if (is_wild || access(path, F_OK) == 0)
            ILAP_PUSH(arena, paths, path);
    }
}

ilap_strings ilap_glob(ilap_arena *arena, const char *folder, const char *pattern) {
    ilap_strings paths = {0};
    add_matches(arena, folder, pattern, &paths);
    return paths;
}

bool ilap_make_folders(ilap_arena *arena, const char *folder, unsigned mode) {
    const char *parent = ilap_path_folder(arena, folder);
    if (ilap_is_folder(folder)) return true;
    if (strcmp(parent, folder) == 0 || !ilap_make_folders(arena, parent, mode)) return false;
    return mkdir(folder, (mode_t)mode) == 0 || (errno == EEXIST && ilap_is_folder(folder));
}

char *ilap_read_text(ilap_arena *arena, const char *path) {
    int fd = ilap_open_without_waiting(path);
    if (fd < 0) return NULL;
    ilap_buffer text = {.arena = arena};
    char chunk[4096];
    for (ssize_t got; text.size < 1 << 20 && (got = read(fd, chunk, sizeof chunk)) > 0;)
        ilap_buffer_add(&text, chunk, (size_t)got);
    close(fd);
    ilap_buffer_extend(&text, 0);
    return text.data;
}

static bool explain_missing(const char *path, ilap_error *error) {
    ilap_arena arena = {0};
    const char *target = ilap_read_link(&arena, path);
    if (target) {
        ilap_error_set(error, "%s is a link to %s, which does not exist", path, target);
    } else {
        const char *name = ilap_path_name(path);
        ilap_strings siblings = ilap_list_folder(&arena, ilap_path_folder(&arena, path));
        const char *nearest = ilap_suggest(name, &siblings);
        ilap_error_set(error, "%s does not exist", path);
        if (nearest)
            ilap_error_hint(error, "Did you mean '%.*s%s'?", (int)(name - path), path, nearest);
    }
    ilap_arena_free(&arena);
    return false;
}

static bool map_open_file(int fd, const char *path, ilap_bytes *bytes, ilap_error *error) {
    struct stat status;
    if (fstat(fd, &status) != 0)
        return ILAP_FAIL(error, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return ILAP_FAIL(error, "%s is a pipe or a device, not a file", path);
    if (status.st_size == 0) return true;
    const void *data = ilap_map_descriptor(fd, (size_t)status.st_size);
    if (!data) return ILAP_FAIL(error, "cannot read %s: %s", path, strerror(errno));
    *bytes = (ilap_bytes){data, (size_t)status.st_size};
    return true;
}

bool ilap_map_file(const char *path, ilap_bytes *bytes, ilap_error *error) {
    *bytes = (ilap_bytes){(const uint8_t *)"", 0};
    if (ilap_is_folder(path)) return ILAP_FAIL(error, "%s is a folder, not a file", path);
    int fd = ilap_open_without_waiting(path);
    if (fd < 0 && errno == ENOENT) return explain_missing(path, error);
    if (fd < 0) return ILAP_FAIL(error, "cannot read %s: %s", path, strerror(errno));
    bool mapped = map_open_file(fd, path, bytes, error);
    close(fd);
    return mapped;
}

bool ilap_read_at(const char *path, size_t offset, void *into, size_t size, ilap_error *error) {
    int fd = ilap_open_to_read(path);
    ssize_t got = fd < 0 ? -1 : 1;
    for (size_t done = 0; got > 0 && done < size; done += (size_t)got)
        got = pread(fd, (char *)into + done, ILAP_MIN(size - done, ILAP_LARGEST_TRANSFER),
                    (off_t)(offset + done));
    if (got <= 0)
        ilap_error_set(error, "cannot read %s: %s", path,
                       got ? strerror(errno) : "it is cut short");
    if (fd >= 0) close(fd);
    return got > 0;
}
