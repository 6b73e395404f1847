#pragma once

#include <stdint.h>
#include <winsock2.h>

#include <timeapi.h>

/* Windows has no limit on sockets to raise. Its timeouts end at ticks of 15.6 ms, unless a process
 * asks for shorter ones. */
static inline uint64_t ilap_prepare_for_sockets(uint64_t wanted) {
    timeBeginPeriod(1);
    return wanted;
}

/* In whole milliseconds, and early: the caller then spins through the rest. */
static inline void ilap_wait_for_sockets(struct pollfd *sockets, size_t count, uint64_t wait_ns) {
    uint64_t wait_ms = wait_ns / 1000000U;
    wait_ms -= wait_ms > 0;
    if (count)
        WSAPoll(sockets, (ULONG)count, (INT)wait_ms);
    else
        Sleep((DWORD)wait_ms);
}
