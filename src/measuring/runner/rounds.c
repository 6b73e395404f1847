#include "measuring/runner/rounds.h"

#include <math.h>

#include "core/platform/signals.h"
#include "measuring/runner/calls.h"
#include "measuring/runner/drift.h"
#include "measuring/runner/other_work.h"
#include "measuring/runner/overlap.h"
#include "measuring/runner/pace.h"
#include "measuring/runner/requests.h"
#include "measuring/runner/rewarm.h"
#include "plan/variant_settings.h"

typedef struct {
    ilap_runner *runner;
    const ilap_group *members;
    ilap_arena arena;
    ilap_cpuset cpus; /* that any member may run on */
    ilap_work_meter meter;
    size_t done;
    double allowed_ns; /* for one member's turn */
    size_t *ends;      /* for each member with requests, the position that this round takes it to */
    ilap_contender *running; /* it ended the last round, and was not stopped; or NULL */
} rounds;

static size_t count_workloads(const ilap_contender *contender) {
    return ILAP_MAX(contender->workloads.count, 1);
}

/* After another workload, the caches hold that one's data, as after another variant. */
static size_t rewarm_calls(const ilap_budget *budget, const ilap_contender *member,
                           bool was_stopped) {
    return ilap_rewarm_calls(budget, member->call_ns, was_stopped || member->workloads.count > 1);
}

/* All or none, so that all are measured alike. Never with fixed counts, nor where a mean or a tail
 * was asked for, which a few cold calls would show in. */
static bool may_skip_rewarm(const ilap_runner *runner, const ilap_group *members) {
    const ilap_budget *budget = &runner->budget;
    bool may = members->count > 1 && !budget->fixed_runs && budget->fixed_warmup < 0 &&
               !budget->tail_calls && !ilap_is_asked(runner->asked, "mean");
    ILAP_EACH (member, members) may = may && ilap_resumes_warm(*member);
    return may;
}

/* Members that share requests time the same ones in each round, so the slowest sets how many. */
static double pacing_call_ns(const ilap_group *members, const ilap_contender *member) {
    double call_ns = member->call_ns;
    ILAP_EACH (other, members)
        if (ilap_is_loaded(*other) && ilap_share_requests(member, *other))
            call_ns = fmax(call_ns, (*other)->call_ns);
    return call_ns;
}

double ilap_prepare_rounds(ilap_runner *runner, const ilap_group *members) {
    ilap_budget *budget = &runner->budget;
    /* One member of each round carries on from the round before. */
    double stopped_share = 1 - 1 / (double)members->count, total_ns = 0;
    budget->skips_rewarm = may_skip_rewarm(runner, members);
    ILAP_EACH (each, members) {
        ilap_contender *member = *each;
        ilap_current_launch(member)->skips_rewarm = budget->skips_rewarm;
        for (size_t workload = 0; workload < count_workloads(member); workload++) {
            ilap_choose_workload(member, workload);
            double untimed = stopped_share * (double)rewarm_calls(budget, member, true) +
                             (1 - stopped_share) * (double)rewarm_calls(budget, member, false);
            total_ns +=
                (untimed + (double)ilap_block_calls(budget, pacing_call_ns(members, member), 0)) *
                member->call_ns;
        }
    }
    return total_ns;
}

static size_t *shuffled(rounds *r, size_t count) {
    size_t *order = ILAP_NEW(&r->arena, size_t, count);
    ilap_random_order(&r->runner->random, order, count);
    return order;
}

static const ilap_cpuset *cpus_of(const rounds *r, const ilap_contender *member) {
    const ilap_launch_options *options = &member->instance.options;
    return options->is_pinned ? &options->cpus : &r->runner->plan->machine.allowed;
}

static void mark_block(rounds *r, const ilap_contender *member, double cpu_before_ns) {
    const ilap_waits *waits = &member->instance.waits;
    double cpus = (double)ilap_cpuset_count(cpus_of(r, member)),
           quota = r->runner->plan->machine.cpu_quota;
    ilap_worker_use use = {waits->cpu_ns - cpu_before_ns, quota > 0 ? fmin(cpus, quota) : cpus,
                           waits->starts_processes};
    ilap_mark_blocks(&r->meter, ilap_read_work(&r->cpus), use, ilap_current_blocks(member));
}

/* Those whose calls are quicker than the slowest member's get as long a turn, and so get as far
 * through their set: they may have smaller batches. */
static void plan_requests(rounds *r, double luck) {
    const ilap_budget *budget = &r->runner->budget;
    double slowest_ns = 0;
    ILAP_EACH (member, r->members)
        slowest_ns = fmax(slowest_ns, ilap_is_loaded(*member) ? (*member)->call_ns : 0);
    ILAP_EACH (member, r->members) {
        if (!(*member)->feed->traffic) continue;
        double call_ns = pacing_call_ns(r->members, *member);
        ilap_turn turn = {ilap_rewarm_calls(budget, call_ns, true),
                          ilap_block_calls(budget, call_ns, r->done)};
        if (!budget->fixed_runs)
            turn.timed = ILAP_MAX(turn.timed,
                                  (size_t)fmin(slowest_ns / call_ns,
                                               (double)ilap_count_calls((*member)->feed->traffic)));
        size_t furthest = 0;
        ILAP_EACH (other, r->members)
            if (ilap_share_requests(*member, *other))
                furthest = ILAP_MAX(furthest, (*other)->requests.position);
        r->ends[ILAP_INDEX(member, r->members)] =
            furthest + ilap_vary_turn(budget, turn, call_ns, r->done, luck).timed;
    }
}

/* The worker's own work is not counted in such a block, so the meter starts afresh after it. */
static void time_streams(rounds *r, ilap_contender *member, ilap_turn turn) {
    bool is_for_each = !r->runner->budget.fixed_runs && !member->feed->traffic;
    ilap_time_overlapped_block(
        member, turn.timed * (is_for_each ? ilap_count_streams(member->feed->variant) : 1),
        turn.untimed);
    r->meter.latest = ilap_read_work(&r->cpus);
}

static void time_block(rounds *r, size_t index, double luck) {
    ilap_contender *member = r->members->items[index];
    const ilap_budget *budget = &r->runner->budget;
    const ilap_instance *instance = &member->instance;
    bool was_stopped = instance->worker.is_stopped;
    double cpu_before_ns = instance->waits.cpu_ns;
    ilap_turn turn = {rewarm_calls(budget, member, was_stopped),
                      ilap_block_calls(budget, member->call_ns, r->done)};
    if (member->twin_of)
        turn.timed = 1;
    else
        turn = ilap_vary_turn(budget, turn, member->call_ns, r->done, luck);
    if (member->feed->traffic && !member->twin_of)
        turn.timed = r->ends[index] - member->requests.position;
    if (ilap_count_streams(member->feed->variant) > 1) {
        time_streams(r, member, turn);
        return;
    }
    ilap_block *block = ilap_time_steady_block(member, turn.timed, turn.untimed,
                                               r->allowed_ns / (double)count_workloads(member));
    if (!block) return;
    if (ilap_lookup(&member->feed->variant->settings, &ilap_streams_setting))
        ILAP_EACH (call_ns, &block->samples_ns) block->span_ns += *call_ns;
    block->follows_stop = was_stopped;
    ilap_note_resumption(member, block, turn.untimed);
    mark_block(r, member, cpu_before_ns);
}

/* One block of each of its workloads. */
static void take_turn(rounds *r, size_t index, double luck) {
    ilap_contender *member = r->members->items[index];
    if (member->instance.sits_out) return;
    size_t count = count_workloads(member), *order = shuffled(r, count);
    for (size_t i = 0; i < count && ilap_is_loaded(member) && !ilap_interrupted(); i++) {
        ilap_choose_workload(member, order[i]);
        time_block(r, index, luck);
    }
    if (ilap_is_loaded(member)) ilap_glance_at(member);
    if (!ilap_interrupted()) ilap_watch_outputs(member, false);
}

/* At random, but that one which is still running goes first. */
static size_t *draw_order(rounds *r) {
    size_t *order = shuffled(r, r->members->count);
    for (size_t i = 0; i < r->members->count; i++) {
        size_t index = order[i];
        if (r->members->items[index] != r->running) continue;
        order[i] = order[0];
        order[0] = index;
    }
    return order;
}

/* Whoever ends a round is left running to begin the next, which saves it a re-warming. A slow call
 * has none to save. */
static void run_round(rounds *r) {
    size_t count = r->members->count;
    const size_t *order = draw_order(r);
    double luck = ilap_random_unit(&r->runner->random);
    plan_requests(r, luck);
    for (size_t i = 0; i < count; i++) {
        ilap_contender *member = r->members->items[order[i]];
        take_turn(r, order[i], luck);
        r->running = i + 1 == count && member->call_ns < ILAP_SLOW_CALL_NS ? member : NULL;
        if (count > 1 && !r->running) ilap_worker_stop(&member->instance.worker);
    }
    r->done++;
    const ilap_referee *referee = &r->runner->referee;
    ILAP_EACH (member, r->members) {
        ilap_instance *instance = &(*member)->instance;
        ilap_watch_for_leak(*member);
        if (referee->should_sit_out && ilap_is_loaded(*member) && !instance->sits_out)
            instance->sits_out = referee->should_sit_out(r->runner, *member, r->done);
    }
}

static bool any_must_stop(const ilap_group *members) {
    ILAP_EACH (member, members)
        if (ilap_is_full(*member) || (*member)->hung_in_turns) return true;
    return false;
}

size_t ilap_run_rounds(ilap_runner *runner, const ilap_group *members, const ilap_round_plan *plan,
                       double round_ns) {
    rounds r = {runner, members, .allowed_ns = plan->allowed_ns / (double)members->count};
    ILAP_EACH (member, members)
        for (size_t i = 0; i < ILAP_COUNT(r.cpus.bits); i++)
            r.cpus.bits[i] |= cpus_of(&r, *member)->bits[i];
    r.meter =
        (ilap_work_meter){&r.arena, (double)ilap_cpuset_count(&r.cpus), ilap_read_work(&r.cpus)};
    r.ends = ILAP_NEW(&r.arena, size_t, members->count);
    double began_ns = ilap_runner_elapsed_ns(runner);
    while (!ilap_interrupted() && !any_must_stop(members) &&
           ilap_wants_round(plan, ilap_judge_pace(runner, members), r.done,
                            ilap_runner_elapsed_ns(runner) - began_ns, round_ns))
        run_round(&r);
    if (r.running && members->count > 1) ilap_worker_stop(&r.running->instance.worker);
    ilap_arena_free(&r.arena);
    return r.done;
}
