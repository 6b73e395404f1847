#include "measuring/runner/other_work.h"

#include <math.h>

#include "core/platform/clock.h"

/* Idle time comes in coarse steps. So other work is summed over at least this long, and counts only
 * beyond what one step, and the kernel's own share of each CPU, could explain. */
#define SHORTEST_SPAN_NS (4.5 * ILAP_CPU_TIME_STEP_NS)
#define LEAST_OTHER_NS (1.2 * ILAP_CPU_TIME_STEP_NS)
#define KERNEL_SHARE 0.01
/* A block is disturbed from these shares of its time on. Waits are summed over its threads, since
 * one that is late holds up the rest. A hypervisor takes a little from all, so that is for each
 * thread. */
#define WAITED_SHARE 0.1
#define STOLEN_SHARE 0.05

/* What was neither idle nor ours in a span, and the part of it that a hypervisor stole. */
typedef struct {
    double span_ns, other_ns, stolen_ns;
} work;

/* From the end of one block to the end of the next. */
typedef struct ilap_work_step {
    work work;
    ilap_worker_use use;
    ilap_blocks *blocks;
    size_t index;
} step;

ilap_work_reading ilap_read_work(const ilap_machine *machine) {
    ilap_cpu_times times = ilap_read_cpu_times("", &machine->allowed);
    return (ilap_work_reading){(double)ilap_now_ns(), times.idle_ns, times.stolen_ns,
                               (double)ilap_process_cpu_ns()};
}

static void add_work(work *sum, const work *more) {
    *sum = (work){sum->span_ns + more->span_ns, sum->other_ns + more->other_ns,
                  sum->stolen_ns + more->stolen_ns};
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

static double waited_for_others_ns(const ilap_machine *machine, const step *own, work around,
                                   const ilap_block *block) {
    double all_cpus = (double)ilap_cpuset_count(&machine->allowed), cpus = own->use.cpus,
           other_ns = around.other_ns - KERNEL_SHARE * all_cpus * around.span_ns,
           unused_ns = cpus * own->work.span_ns - own->use.cpu_ns;
    /* Past its control group's quota a worker is made to wait, by its own doing. */
    bool is_throttled = machine->cpu_quota > 0 && fmin(block->threads, cpus) > machine->cpu_quota,
         lacked_a_core = block->threads + block->other_load_cpus > cpus;
    if (other_ns < LEAST_OTHER_NS || !lacked_a_core || is_throttled || own->use.has_children)
        return 0;
    /* Others cannot have taken more from it than they used, nor than it left unused of its CPUs. */
    return fmin(block->wait_ns, fmin(other_ns, unused_ns));
}

/* The kernel says how much was stolen from all CPUs, in coarse steps, so a nearby step may be
 * partly this block's. The time for which its threads were absent is exact, but includes their
 * sleep. */
static double stolen_from(const step *own, work around, const ilap_block *block) {
    double others = fmax(around.other_ns - around.stolen_ns, 0) / around.span_ns,
           stolen_ns = fmax(own->work.stolen_ns, fmin(around.stolen_ns, ILAP_CPU_TIME_STEP_NS / 2));
    return round(fmin(block->absent_ns, stolen_ns * block->threads / (block->threads + others)));
}

static void mark(const ilap_work_meter *meter, size_t at) {
    const step *own = &meter->steps.items[at];
    ilap_block *block = &own->blocks->items[own->index];
    work around = work_around(meter, at);
    double timed_ns = 0;
    ILAP_EACH (call_ns, &block->samples_ns) timed_ns += *call_ns;
    block->other_load_cpus = round(100 * fmax(around.other_ns / around.span_ns, 0)) / 100;
    block->stolen_ns = stolen_from(own, around, block);
    block->disturbed =
        block->stolen_ns >= STOLEN_SHARE * fmin(block->threads, own->use.cpus) * timed_ns ||
        waited_for_others_ns(meter->machine, own, around, block) >= WAITED_SHARE * timed_ns;
}

void ilap_mark_blocks(ilap_work_meter *meter, ilap_work_reading now, ilap_worker_use use,
                      ilap_blocks *blocks) {
    ilap_work_reading before = meter->latest;
    double span_ns = now.at_ns - before.at_ns,
           all_ns = (double)ilap_cpuset_count(&meter->machine->allowed) * span_ns,
           other_ns = all_ns - (now.idle_ns - before.idle_ns) - use.cpu_ns -
                      (now.tool_ns - before.tool_ns);
    meter->latest = now;
    if (blocks->items[blocks->count - 1].threads == 0 || isnan(other_ns)) return;
    ILAP_PUSH(meter->arena, &meter->steps,
              {{span_ns, other_ns, fmax(now.stolen_ns - before.stolen_ns, 0)},
               use,
               blocks,
               blocks->count - 1});
    size_t at = meter->steps.count - 1;
    mark(meter, at);
    for (double between_ns = 0;
         at-- && (between_ns += meter->steps.items[at].work.span_ns) < SHORTEST_SPAN_NS;)
        mark(meter, at);
}
