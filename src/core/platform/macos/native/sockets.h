#pragma once

#include <poll.h>
#include <stddef.h>

#include "open_files.h"

/* In whole milliseconds, and early: the caller then spins through the rest. */
static inline void ilap_wait_for_sockets(struct pollfd *sockets, size_t count, uint64_t wait_ns) {
    uint64_t wait_ms = wait_ns / 1000000U;
    poll(sockets, (nfds_t)count, wait_ms ? (int)(wait_ms - 1) : 0);
}
