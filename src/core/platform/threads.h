/* What the kernel counts of this process's threads. It needs only libc, so a worker can use it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#include "core/base/arena.h"

/* Both times are since the thread began. It waits while it could run, but has no core. */
typedef struct ilap_thread {
    long id;
    uint64_t ran_ns, waited_ns;
} ilap_thread;
typedef ILAP_LIST(ilap_thread) ilap_threads;

/* Linux's clock for the CPU time of one thread. It is up to date, and brings the process's up to
 * date, where the count in /proc lags by a tick for each thread that is running. */
clockid_t ilap_clock_of_thread(long id);

/* Each takes some microseconds to read, just before a timed call. */
enum { ILAP_MOST_THREADS = 128 };

/* The live ones; none where the kernel keeps no such count, or there are too many. */
ilap_threads ilap_read_threads(ilap_arena *arena);

/* How often its threads have gone to sleep, those that have ended too. */
uint64_t ilap_count_sleeps(void);

/* Whether it has a child that it has not waited for. */
bool ilap_has_children(void);
/* CPU time of the children that it has waited for. */
uint64_t ilap_children_cpu_ns(void);
