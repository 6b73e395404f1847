#include "core/platform/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/buffer.h"
#include "core/base/suggest.h"

bool ilap_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool ilap_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool ilap_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

const char *ilap_path_join(ilap_arena *arena, const char *folder, const char *name) {
    size_t length = strlen(folder);
    return ilap_format(arena, "%s%s%s", folder, length && folder[length - 1] != '/' ? "/" : "",
                       name);
}

const char *ilap_path_folder(ilap_arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash) return ".";
    return slash == path ? "/" : ilap_strndup(arena, path, (size_t)(slash - path));
}

const char *ilap_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *ilap_path_resolve(ilap_arena *arena, const char *path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? ilap_strdup(arena, resolved) : path;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

ilap_strings ilap_list_folder(ilap_arena *arena, const char *folder) {
    ilap_strings names = {0};
    DIR *listing = opendir(folder);
    if (!listing) return names;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            ILAP_PUSH(arena, &names, ilap_strdup(arena, entry->d_name));
    closedir(listing);
    if (names.count) qsort((void *)names.items, names.count, sizeof *names.items, compare_names);
    return names;
}

ilap_strings ilap_glob(ilap_arena *arena, const char *folder, const char *pattern) {
    ilap_buffer escaped = {.arena = arena};
    for (; *folder; folder++) {
        if (strchr("*?[\\", *folder)) ilap_buffer_puts(&escaped, "\\");
        ilap_buffer_add(&escaped, folder, 1);
    }
    ilap_strings paths = {0};
    glob_t found = {0};
    if (glob(ilap_path_join(arena, ilap_buffer_text(&escaped), pattern), 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            ILAP_PUSH(arena, &paths, ilap_strdup(arena, found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

bool ilap_make_folders(ilap_arena *arena, const char *folder, unsigned mode) {
    const char *parent = ilap_path_folder(arena, folder);
    if (ilap_is_folder(folder)) return true;
    if (strcmp(parent, folder) == 0 || !ilap_make_folders(arena, parent, mode)) return false;
    return mkdir(folder, (mode_t)mode) == 0 || (errno == EEXIST && ilap_is_folder(folder));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void ilap_remove_tree(const char *folder) {
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

char *ilap_read_text(ilap_arena *arena, const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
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
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    if (length > 0) {
        ilap_error_set(error, "%s is a link to %.*s, which does not exist", path, (int)length,
                       target);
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
    if (S_ISDIR(status.st_mode)) return ILAP_FAIL(error, "%s is a folder, not a file", path);
    if (!S_ISREG(status.st_mode))
        return ILAP_FAIL(error, "%s is a pipe or a device, not a file", path);
    if (status.st_size == 0) return true;
    void *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (data == MAP_FAILED) return ILAP_FAIL(error, "cannot read %s: %s", path, strerror(errno));
    *bytes = (ilap_bytes){data, (size_t)status.st_size};
    return true;
}

bool ilap_map_file(const char *path, ilap_bytes *bytes, ilap_error *error) {
    *bytes = (ilap_bytes){(const uint8_t *)"", 0};
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0 && errno == ENOENT) return explain_missing(path, error);
    if (fd < 0) return ILAP_FAIL(error, "cannot read %s: %s", path, strerror(errno));
    bool mapped = map_open_file(fd, path, bytes, error);
    close(fd);
    return mapped;
}

void ilap_unmap_file(ilap_bytes *bytes) {
    if (bytes->size) munmap((void *)bytes->data, bytes->size);
    *bytes = (ilap_bytes){0};
}

const char *ilap_path_absolute(ilap_arena *arena, const char *path) {
    return *path == '/' ? path : ilap_path_join(arena, ilap_path_resolve(arena, "."), path);
}

bool ilap_read_at(const char *path, size_t offset, void *into, size_t size, ilap_error *error) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = fd < 0 ? -1 : 1;
    for (size_t done = 0; got > 0 && done < size; done += (size_t)got)
        got = pread(fd, (char *)into + done, size - done, (off_t)(offset + done));
    if (got <= 0)
        ilap_error_set(error, "cannot read %s: %s", path,
                       got ? strerror(errno) : "it is cut short");
    if (fd >= 0) close(fd);
    return got > 0;
}
