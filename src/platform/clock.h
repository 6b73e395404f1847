#pragma once

#include <stdint.h>
#include <time.h>

/* A monotonic clock that time adjustments do not slew. Inline, since it brackets every call. */
static inline uint64_t ilap_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static inline double ilap_since_ns(uint64_t start_ns) { return (double)(ilap_now_ns() - start_ns); }
