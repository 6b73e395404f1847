#include "core/platform/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/platform/posix/kernel.h"
#include "core/platform/raw_files.h"
#include "core/platform/save.h"

const char ilap_channel_name[] = "descriptor 3";

bool ilap_open_channel(void) {
    struct stat channel;
    if (fstat(ILAP_CHANNEL_FD, &channel) != 0 || !S_ISSOCK(channel.st_mode)) return false;
    fcntl(ILAP_CHANNEL_FD, F_SETFD, FD_CLOEXEC);
    /* What a model printed just before it crashed should reach the log. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    return true;
}

bool ilap_channel_read(void *into, size_t size) {
    for (char *at = into; size;) {
        ssize_t got = read(ILAP_CHANNEL_FD, at, ILAP_MIN(size, ILAP_LARGEST_TRANSFER));
        if (got < 0 && errno == EINTR) continue;
        if (got <= 0) return false;
        at += got;
        size -= (size_t)got;
    }
    return true;
}

void ilap_channel_write(const void *data, size_t size) {
    ilap_write_all(ILAP_CHANNEL_FD, data, size);
}

bool ilap_is_abandoned(void) {
    return poll(&(struct pollfd){.fd = ILAP_CHANNEL_FD, .events = POLLIN}, 1, 0) > 0;
}

bool ilap_pause(uint64_t ns) {
    struct timespec left = {(time_t)(ns / 1000000000U), (long)(ns % 1000000000U)};
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        if (ilap_is_abandoned()) return false;
    return true;
}
