/* The CPU time that a block's timed calls take, without what lies between them. */
#pragma once

#include "core/platform/cpu_clock.h"

/* Zero is one that has not begun. */
typedef struct ilap_cpu_count {
    ilap_cpu_clock clock;
    bool is_open, is_for_each_call;
    uint64_t calls, total_ns;
    uint64_t began_cpu_ns, began_ns; /* before the latest call, or else before the first */
    uint64_t calls_ns, timed_ns;
} ilap_cpu_count;

/* Before the first timed call. Does nothing the second time. */
void ilap_open_cpu_count(ilap_arena *arena, ilap_cpu_count *count);

/* Around each call, outside its timing. They do nothing until the count is open. */
void ilap_start_cpu_of_call(ilap_cpu_count *count);
void ilap_end_cpu_of_call(ilap_cpu_count *count, uint64_t call_ns, bool is_timed, bool is_last);

/* Sends a CPU message, where the count is whole. */
void ilap_send_cpu_time(const ilap_cpu_count *count);
