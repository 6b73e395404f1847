/* How long the worker's threads waited for a core, over a block's timed calls. The kernel's count
 * is read before and after them, and never between two. */
#pragma once

#include "core/platform/threads.h"

/* Zero is one that has not begun. */
typedef struct ilap_wait_count {
    ilap_arena arena;
    ilap_threads before;
    bool has_begun;
    uint64_t began_ns, sleeps_before;
} ilap_wait_count;

/* Does nothing the second time. */
void ilap_begin_wait_count(ilap_wait_count *count);

/* Sends a WAITS message, where there is a count. The caller frees the arena. */
void ilap_send_waits(ilap_wait_count *count);
