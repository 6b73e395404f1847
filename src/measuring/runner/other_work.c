#include "measuring/runner/other_work.h"

#include <math.h>

#include "core/base/units.h"
#include "core/platform/clock.h"
#include "core/platform/system.h"

/* Idle time comes in coarse steps. So other work is summed over at least this long, and counts only
 * beyond what a step, and the kernel's own share of each CPU, could explain. */
#define SHORTEST_SPAN_NS (45 * ILAP_MS)
#define LEAST_STEPS 1.2
#define KERNEL_SHARE 0.01
/* A block is disturbed from these shares of its time on. Waits are summed over its threads, since
 * one that is late holds up the rest. A hypervisor takes a little from all, so that is for each
 * thread. */
#define WAITED_SHARE 0.1
#define STOLEN_SHARE 0.05
/* Less may be the time that reading the counts took. */
#define LEAST_STOLEN_NS (1 * ILAP_MS)

typedef struct {
    double span_ns;
    double other_ns; /* CPU time that was neither idle nor ours */
} work;

/* From the end of one block to the end of the next. */
typedef struct ilap_work_step {
    work work;
    double cpus; /* that its worker may use */
    ilap_blocks *blocks;
    size_t index;
} step;

ilap_work_reading ilap_read_work(const ilap_cpuset *cpus) {
    ilap_cpu_times times = ilap_read_cpu_times("", cpus);
    return (ilap_work_reading){(double)ilap_now_ns(), times.idle_ns, (double)ilap_process_cpu_ns(),
                               times.step_ns};
}

static void add_work(work *sum, const work *more) {
    *sum = (work){sum->span_ns + more->span_ns, sum->other_ns + more->other_ns};
}

/* The span that ends with this step, or the one that begins with it, whichever had more. */
static work work_around(const ilap_work_meter *meter, size_t at) {
    work before = {0}, after = {0};
    for (size_t i = at + 1; i-- && before.span_ns < SHORTEST_SPAN_NS;)
        add_work(&before, &meter->steps.items[i].work);
    for (size_t i = at; i < meter->steps.count && after.span_ns < SHORTEST_SPAN_NS; i++)
        add_work(&after, &meter->steps.items[i].work);
    return after.span_ns >= SHORTEST_SPAN_NS && after.other_ns > before.other_ns ? after : before;
}

static double waited_for_others_ns(const ilap_work_meter *meter, const step *own, work around,
                                   const ilap_block *block) {
    double other_ns = around.other_ns - KERNEL_SHARE * meter->cpus * around.span_ns;
    bool was_there = !meter->is_blind && other_ns >= LEAST_STEPS * meter->latest.step_ns,
         had_room = block->threads <= own->cpus,
         lacked_a_core = block->threads + block->other_load_cpus > own->cpus;
    return was_there && had_room && lacked_a_core ? fmin(block->wait_ns, other_ns) : 0;
}

static void mark(const ilap_work_meter *meter, size_t at) {
    const step *own = &meter->steps.items[at];
    ilap_block *block = &own->blocks->items[own->index];
    work around = work_around(meter, at);
    double timed_ns = 0;
    ILAP_EACH (call_ns, &block->samples_ns) timed_ns += *call_ns;
    block->other_load_cpus = round(100 * fmax(around.other_ns / around.span_ns, 0)) / 100;
    double waited_ns = waited_for_others_ns(meter, own, around, block);
    bool was_robbed =
        block->stolen_ns >= fmax(STOLEN_SHARE * block->threads * timed_ns, LEAST_STOLEN_NS);
    if (was_robbed) block->disturbed_by = ILAP_BY_HYPERVISOR;
    if (waited_ns >= WAITED_SHARE * timed_ns && (!was_robbed || waited_ns > block->stolen_ns))
        block->disturbed_by = ILAP_BY_PROCESSES;
}

void ilap_mark_blocks(ilap_work_meter *meter, ilap_work_reading now, ilap_worker_use use,
                      ilap_blocks *blocks) {
    ilap_work_reading before = meter->latest;
    double span_ns = now.at_ns - before.at_ns, own_ns = use.cpu_ns + now.tool_ns - before.tool_ns,
           other_ns = meter->cpus * span_ns - (now.idle_ns - before.idle_ns) - own_ns;
    meter->latest = now;
    meter->is_blind |= use.starts_processes;
    if (blocks->items[blocks->count - 1].threads == 0 || isnan(other_ns)) return;
    ILAP_PUSH(meter->arena, &meter->steps,
              {{span_ns, other_ns}, use.cpus, blocks, blocks->count - 1});
    /* The new step, and those whose span ahead it is part of. */
    double ahead_ns = 0;
    for (size_t at = meter->steps.count; at-- && ahead_ns < SHORTEST_SPAN_NS;) {
        mark(meter, at);
        ahead_ns += at ? meter->steps.items[at - 1].work.span_ns : 0;
    }
}
