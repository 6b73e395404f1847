#include "core/platform/raw_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/platform/files.h"
#include "core/platform/save.h"

bool ilap_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

ilap_strings ilap_read_folder(ilap_arena *arena, const char *folder) {
    ilap_strings names = {0};
    DIR *listing = opendir(folder);
    if (!listing) return names;
    for (const struct dirent *entry; (entry = readdir(listing));)
        ILAP_PUSH(arena, &names, ilap_strdup(arena, entry->d_name));
    closedir(listing);
    return names;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void ilap_remove_tree(const char *folder) {
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

bool ilap_claim_folder(const char *folder) {
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return true;
    close(fd);
    return false;
}

const char *ilap_read_link(ilap_arena *arena, const char *path) {
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    return length > 0 ? ilap_strndup(arena, target, (size_t)length) : NULL;
}

int ilap_open_to_read(const char *path) { return open(path, O_RDONLY | O_CLOEXEC); }

int ilap_open_without_waiting(const char *path) {
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

const void *ilap_map_descriptor(int fd, size_t size) {
    void *data = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    return data == MAP_FAILED ? NULL : data;
}

void ilap_unmap_file(ilap_bytes *bytes) {
    if (bytes->size) munmap((void *)bytes->data, bytes->size);
    *bytes = (ilap_bytes){0};
}

/* /dev/stdout may lead to a regular file, which its owner holds open: it must not be replaced. */
bool ilap_is_stream(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || S_ISDIR(status.st_mode)) return false;
    return !S_ISREG(status.st_mode) || strncmp(path, "/dev/std", 8) == 0 ||
           strncmp(path, "/dev/fd/", 8) == 0;
}

int ilap_open_stream(const char *path) { return open(path, O_WRONLY | O_APPEND | O_CLOEXEC); }

int ilap_create_unique(char *pattern, size_t suffix_length) {
    return mkstemps(pattern, (int)suffix_length);
}

void ilap_take_permissions(int fd, const char *replaced) {
    struct stat status;
    mode_t mask = umask(0);
    umask(mask);
    fchmod(fd, stat(replaced, &status) == 0 ? status.st_mode & 0777 : 0666 & ~mask);
}

/* Some file systems have no way to. */
bool ilap_flush(int fd) { return fsync(fd) == 0 || errno == EINVAL; }

bool ilap_write_all(int fd, const void *data, size_t size) {
    for (const char *at = data; size;) {
        ssize_t written = write(fd, at, ILAP_MIN(size, ILAP_LARGEST_TRANSFER));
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

const char *ilap_spare_folder(size_t index) {
    static const char *const folders[] = {"/tmp", "/var/tmp", "/dev/shm", NULL};
    return folders[index];
}
