/* The CPU time of this process and of those that it starts. It needs only libc. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/base/arena.h"

typedef struct ilap_cpu_clock {
    ILAP_LIST(int) threads, descendants; /* by each system's own numbers */
    bool is_partial;                     /* it has children, and the system does not say which */
} ilap_cpu_clock;

/* For the threads and processes that are alive now. Later threads count too, and later children
 * once they have been waited for. */
ilap_cpu_clock ilap_open_cpu_clock(ilap_arena *arena);

/* It takes a system call for each thread. */
uint64_t ilap_read_cpu_clock_ns(const ilap_cpu_clock *clock);
