#include "core/platform/save.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/platform/files.h"

bool ilap_write_all(int fd, const void *data, size_t size) {
    for (const char *at = data; size;) {
        ssize_t written = write(fd, at, size);
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) return false;
        at += written;
        size -= (size_t)written;
    }
    return true;
}

const char *ilap_temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && ilap_is_folder(folder) ? folder : "/tmp";
}

static bool refuse(const char *path, ilap_error *error) {
    if (errno == ENOENT)
        return ILAP_FAIL(error, "cannot write %s: its folder does not exist", path);
    return ILAP_FAIL(error, "cannot write %s: %s", path, strerror(errno));
}

/* /dev/stdout may lead to a regular file, which its owner holds open: it must not be replaced. */
static bool is_stream(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || S_ISDIR(status.st_mode)) return false;
    return !S_ISREG(status.st_mode) || strncmp(path, "/dev/std", 8) == 0 ||
           strncmp(path, "/dev/fd/", 8) == 0;
}

static int open_beside(ilap_arena *arena, const char *target, char **temporary) {
    *temporary = ilap_format(arena, "%s/.inferlap-XXXXXX", ilap_path_folder(arena, target));
    return mkstemp(*temporary);
}

bool ilap_check_writable(const char *path, ilap_error *error) {
    if (ilap_is_folder(path) || !*ilap_path_name(path))
        return ILAP_FAIL(error, "cannot write %s: it names a folder", path);
    if (access(path, W_OK) != 0 && errno != ENOENT) return refuse(path, error);
    if (is_stream(path)) return true;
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

static mode_t mode_for(const char *target) {
    struct stat status;
    if (stat(target, &status) == 0) return status.st_mode & 0777;
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* Closes the descriptor either way, and keeps the first errno. */
static bool write_and_close(int fd, const void *data, size_t size, bool durable) {
    if (ilap_write_all(fd, data, size) && (!durable || fsync(fd) == 0)) return close(fd) == 0;
    int cause = errno;
    close(fd);
    errno = cause;
    return false;
}

bool ilap_save(const char *path, const void *data, size_t size, ilap_error *error) {
    if (is_stream(path)) {
        int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
        return (fd >= 0 && write_and_close(fd, data, size, false)) || refuse(path, error);
    }
    ilap_arena arena = {0};
    const char *target = ilap_path_resolve(&arena, path);
    char *temporary;
    int fd = open_beside(&arena, target, &temporary);
    if (fd >= 0) fchmod(fd, mode_for(target));
    bool saved = fd >= 0 && write_and_close(fd, data, size, true) && rename(temporary, target) == 0;
    if (!saved) refuse(path, error);
    if (!saved && fd >= 0) unlink(temporary);
    ilap_arena_free(&arena);
    return saved;
}

/* The usual folder is often on the very disk that is full, so others are tried too. */
bool ilap_rescue(const char *suffix, const void *data, size_t size, ilap_error *error) {
    const char *const folders[] = {ilap_temporary_folder(), "/tmp", "/var/tmp", "/dev/shm"};
    ilap_arena arena = {0};
    bool saved = false;
    for (size_t i = 0; !saved && i < ILAP_COUNT(folders); i++) {
        char *path = ilap_format(&arena, "%s/inferlap-XXXXXX%s", folders[i], suffix);
        int fd = mkstemps(path, (int)strlen(suffix));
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
