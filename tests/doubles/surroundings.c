/* Preloaded, it makes three things of a process's surroundings go wrong:
 *
 *   FULL_FOLDER   writing to a file under this folder fails, as on a full disk
 *   ADOPT_LOCALE  the process takes the user's locale, as some drivers and toolkits make it do
 *   NO_SCHEDSTAT  the kernel does not count how long threads wait */
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
__attribute__((visibility("default"))) ssize_t write(int fd, const void *bytes, size_t size) {
    const char *folder = getenv("FULL_FOLDER");
    char link[32], path[4096] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    if (!folder || readlink(link, path, sizeof path - 1) < 0 ||
        strncmp(path, folder, strlen(folder)) != 0)
        return syscall(SYS_write, fd, bytes, size);
    /* A disk fills partway through a file. */
    if (size > 100 && lseek(fd, 0, SEEK_CUR) == 0) return syscall(SYS_write, fd, bytes, 100);
    errno = ENOSPC;
    return -1;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
__attribute__((visibility("default"))) int open(const char *path, int flags, ...) {
    va_list more;
    va_start(more, flags);
    unsigned mode = va_arg(more, unsigned);
    va_end(more);
    if (!getenv("NO_SCHEDSTAT") || !strstr(path, "/schedstat"))
        return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
    errno = ENOENT;
    return -1;
}

__attribute__((constructor)) static void adopt_locale(void) {
    if (getenv("ADOPT_LOCALE") && !setlocale(LC_ALL, "")) abort();
}
