#include "measuring/worker/cpu_time.h"

#include "core/platform/clock.h"
#include "measuring/worker/host.h"

/* Reading the clock takes under a microsecond for each thread. It is read around each call where
 * that is under 1% of the time from one call to the next, and otherwise around the whole block. */
enum { PERIOD_NS_PER_THREAD = 100000 };

/* From the start of one timed call to that of the next, in the latest block. */
static uint64_t period_ns = UINT64_MAX;

void ilap_open_cpu_count(ilap_arena *arena, ilap_cpu_count *count) {
    if (count->is_open) return;
    count->is_open = true;
    count->clock = ilap_open_cpu_clock(arena);
    count->is_for_each_call = period_ns / PERIOD_NS_PER_THREAD > count->clock.threads.count;
}

void ilap_start_cpu_of_call(ilap_cpu_count *count) {
    if (!count->is_open || (count->calls && !count->is_for_each_call)) return;
    count->began_cpu_ns = ilap_read_cpu_clock_ns(&count->clock);
    if (!count->calls) count->began_ns = ilap_now_ns();
}

void ilap_end_cpu_of_call(ilap_cpu_count *count, uint64_t call_ns, bool is_timed, bool is_last) {
    if (!count->is_open) return;
    count->calls++;
    count->timed_ns += is_timed ? call_ns : 0;
    count->calls_ns += call_ns;
    if (!is_last && !count->is_for_each_call) return;
    uint64_t span_ns = ilap_now_ns() - count->began_ns,
             cpu_ns = ilap_read_cpu_clock_ns(&count->clock);
    cpu_ns -= ILAP_MIN(count->began_cpu_ns, cpu_ns);
    /* Between such short calls, the calling thread does little but read the time. */
    if (!count->is_for_each_call)
        cpu_ns -= ILAP_MIN(span_ns - ILAP_MIN(count->calls_ns, span_ns), cpu_ns);
    count->total_ns += cpu_ns;
    /* One call does not show what lies between two. */
    if (is_last && count->calls > 1) period_ns = span_ns / count->calls;
}

/* The count begins a few calls early, so that short ones can recover from its first reading. */
void ilap_send_cpu_time(const ilap_cpu_count *count) {
    double timed_share = count->calls_ns ? (double)count->timed_ns / (double)count->calls_ns : 1;
    if (count->calls && !count->clock.is_partial)
        ilap_host_send(ILAP_MSG_CPU, &(uint64_t){(uint64_t)(timed_share * (double)count->total_ns)},
                       1);
}
