#include "measuring/worker/waits.h"

#include "core/platform/clock.h"
#include "measuring/worker/host.h"

/* A thread is busy if it wants a core for at least one part in this many of the busiest's time. */
enum { BUSY_PARTS = 10 };

void ilap_begin_wait_count(ilap_wait_count *count) {
    if (count->has_begun) return;
    count->has_begun = true;
    count->sleeps_before = ilap_count_sleeps();
    count->began_ns = ilap_now_ns();
    count->before = ilap_read_threads(&count->arena);
}

static void subtract_earlier(ilap_thread *thread, const ilap_threads *before) {
    ILAP_EACH (earlier, before) {
        if (earlier->id != thread->id) continue;
        thread->ran_ns -= ILAP_MIN(earlier->ran_ns, thread->ran_ns);
        thread->waited_ns -= ILAP_MIN(earlier->waited_ns, thread->waited_ns);
    }
}

static uint64_t wanted_ns(const ilap_thread *thread) { return thread->ran_ns + thread->waited_ns; }

/* A child that came and went since the first call may have left others behind. */
static bool starts_processes(void) {
    static uint64_t at_first_ns = UINT64_MAX;
    uint64_t children_ns = ilap_children_cpu_ns();
    at_first_ns = ILAP_MIN(at_first_ns, children_ns);
    return children_ns > at_first_ns || ilap_has_children();
}

void ilap_send_waits(ilap_wait_count *count) {
    if (!count->before.count) return;
    uint64_t span_ns = ilap_now_ns() - count->began_ns;
    ilap_threads threads = ilap_read_threads(&count->arena);
    uint64_t wait_ns = 0, absent_ns = 0, busiest_ns = 0, busy_threads = 0;
    ILAP_EACH (thread, &threads) {
        subtract_earlier(thread, &count->before);
        wait_ns += thread->waited_ns;
        busiest_ns = ILAP_MAX(busiest_ns, wanted_ns(thread));
    }
    ILAP_EACH (thread, &threads) {
        if (wanted_ns(thread) < busiest_ns / BUSY_PARTS) continue;
        busy_threads++;
        absent_ns += span_ns - ILAP_MIN(wanted_ns(thread), span_ns);
    }
    /* A thread that neither ran, waited nor slept had its core taken by a hypervisor. A sleeper
     * loses time to one too, but as the price of waking a core, which is its own. */
    bool none_slept =
        ilap_count_sleeps() == count->sleeps_before && threads.count == count->before.count;
    uint64_t fields[] = {wait_ns, none_slept ? absent_ns : 0, busy_threads, ilap_process_cpu_ns(),
                         starts_processes()};
    ilap_host_send(ILAP_MSG_WAITS, fields, ILAP_COUNT(fields));
}
