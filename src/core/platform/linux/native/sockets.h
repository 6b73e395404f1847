#pragma once

#include <poll.h>
#include <time.h>

#include "open_files.h"

static inline void ilap_wait_for_sockets(struct pollfd *sockets, size_t count, uint64_t wait_ns) {
    ppoll(sockets, count,
          &(struct timespec){(time_t)(wait_ns / 1000000000U), (long)(wait_ns % 1000000000U)}, NULL);
}
