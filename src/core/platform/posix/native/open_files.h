/* What Linux and macOS share of sockets.h. */
#pragma once

#include <signal.h>
#include <stdint.h>
#include <sys/resource.h>

static inline uint64_t ilap_prepare_for_sockets(uint64_t wanted) {
    struct rlimit files;
    signal(SIGPIPE, SIG_IGN);
    if (getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur >= wanted) return wanted;
    files.rlim_cur = wanted < files.rlim_max ? wanted : files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    getrlimit(RLIMIT_NOFILE, &files);
    return files.rlim_cur;
}
