#pragma once

#include <stdint.h>
#include <time.h>

#include "native.h"

static inline uint64_t ilap_ns_in(struct timespec time) {
    return (uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec;
}

/* Inline, since a reading brackets every call. */
static inline uint64_t ilap_read_clock_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return ilap_ns_in(now);
}

/* A monotonic clock that time adjustments do not slew. */
static inline uint64_t ilap_now_ns(void) { return ilap_read_clock_ns(ILAP_STEADY_CLOCK); }

/* Of all this process's threads. */
static inline uint64_t ilap_process_cpu_ns(void) {
    return ilap_read_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
}
