/* This process's threads, and what the kernel counts of them. It needs only libc, so a worker can
 * use it. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#include "core/base/arena.h"

/* Both times are since the thread began. It waits while it could run, but has no core. */
typedef struct ilap_thread {
    long id;
    bool is_main;
    uint64_t ran_ns, waited_ns;
} ilap_thread;
typedef ILAP_LIST(ilap_thread) ilap_threads;

/* Each takes some microseconds to read, just before a timed call. */
enum { ILAP_MOST_THREADS = 128 };

/* The live ones; none where the kernel keeps no such count, or there are too many. */
ilap_threads ilap_read_threads(ilap_arena *arena);

/* Starts a thread with as large a stack as a program's first thread has on Linux. Returns what
 * pthread_create() did. */
int ilap_start_thread(pthread_t *thread, void *(*function)(void *), void *argument);

/* How often its threads have gone to sleep, those that have ended too. */
uint64_t ilap_count_sleeps(void);

/* Whether it has a child that it has not waited for. */
bool ilap_has_children(void);
/* CPU time of the children that it has waited for. */
uint64_t ilap_children_cpu_ns(void);
