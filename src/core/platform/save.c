#include "core/platform/save.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/platform/files.h"
#include "core/platform/raw_files.h"

static bool refuse(const char *path, ilap_error *error) {
    if (errno == ENOENT)
        return ILAP_FAIL(error, "cannot write %s: its folder does not exist", path);
    return ILAP_FAIL(error, "cannot write %s: %s", path, strerror(errno));
}

static int open_beside(ilap_arena *arena, const char *target, char **temporary) {
    *temporary = ilap_format(arena, "%s/.inferlap-XXXXXX", ilap_path_folder(arena, target));
    return ilap_create_unique(*temporary, 0);
}

bool ilap_check_writable(const char *path, ilap_error *error) {
    if (ilap_is_folder(path) || !*ilap_path_name(path))
        return ILAP_FAIL(error, "cannot write %s: it names a folder", path);
    if (access(path, F_OK) == 0 ? access(path, W_OK) != 0
                                : errno != ENOENT && !ilap_is_stream(path))
        return refuse(path, error);
    if (ilap_is_stream(path)) return true;
    ilap_arena arena = {0};
    char *temporary;
    int fd = open_beside(&arena, ilap_path_resolve(&arena, path), &temporary);
    if (fd < 0) {
        refuse(path, error);
    } else {
        close(fd);
        unlink(temporary);
    }
    ilap_arena_free(&arena);
    return fd >= 0;
}

/* Closes the descriptor either way, and keeps the first errno. */
static bool write_and_close(int fd, const void *data, size_t size, bool durable) {
    if (ilap_write_all(fd, data, size) && (!durable || ilap_flush(fd))) return close(fd) == 0;
    int cause = errno;
    close(fd);
    errno = cause;
    return false;
}

bool ilap_save(const char *path, const void *data, size_t size, ilap_error *error) {
    if (ilap_is_stream(path)) {
        int fd = ilap_open_stream(path);
        return (fd >= 0 && write_and_close(fd, data, size, false)) || refuse(path, error);
    }
    ilap_arena arena = {0};
    const char *target = ilap_path_resolve(&arena, path);
    char *temporary;
    int fd = open_beside(&arena, target, &temporary);
    if (fd >= 0) ilap_take_permissions(fd, target);
    bool saved = fd >= 0 && write_and_close(fd, data, size, true) && rename(temporary, target) == 0;
    if (!saved) refuse(path, error);
    if (!saved && fd >= 0) unlink(temporary);
    ilap_arena_free(&arena);
    return saved;
}

bool ilap_put_in_place(const char *finished, const char *path) {
    int fd = ilap_open_stream(finished);
    return fd >= 0 && write_and_close(fd, "", 0, true) && rename(finished, path) == 0;
}

/* The usual folder is often on the very disk that is full, so others are tried too. */
bool ilap_rescue(const char *suffix, const void *data, size_t size, ilap_error *error) {
    const char *folder = ilap_temporary_folder();
    ilap_arena arena = {0};
    bool saved = false;
    for (size_t i = 0; !saved && folder; folder = ilap_spare_folder(i++)) {
        char *path = ilap_format(&arena, "%s/inferlap-XXXXXX%s", folder, suffix);
        int fd = ilap_create_unique(path, strlen(suffix));
        saved = fd >= 0 && write_and_close(fd, data, size, true);
        if (saved) ilap_error_hint(error, "The result is in %s instead.", path);
        if (!saved && fd >= 0) unlink(path);
    }
    ilap_arena_free(&arena);
    return false;
}

bool ilap_save_or_rescue(const char *path, const char *suffix, const void *data, size_t size,
                         ilap_error *error) {
    return ilap_save(path, data, size, error) || ilap_rescue(suffix, data, size, error);
}
