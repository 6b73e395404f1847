#include "measuring/runner/launch.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/platform/signals.h"
#include "measuring/runner/coverage.h"
#include "measuring/runner/lifecycle.h"
#include "measuring/runner/resources.h"
#include "measuring/runner/rounds.h"
#include "measuring/runner/sensing.h"
#include "plan/command_settings.h"

/* Setting up with the loads together, over setting up one at a time. */
#define TOGETHER_SHARE 0.65

typedef struct {
    ilap_runner *runner;
    ilap_arena arena;
    ilap_group contenders; /* in start order */
    double start_ns;
    int shared_cpu;
    double later_share;
    ilap_launch_cost cost;
} launch;

/* Every second launch reverses the one before, so that no variant starts early more often. */
static void draw_start_order(launch *l) {
    ilap_runner *runner = l->runner;
    size_t count = runner->contenders.count;
    bool reversed = runner->launches % 2;
    if (!reversed) ilap_random_order(&runner->random, runner->start_order, count);
    for (size_t i = 0; i < count; i++) {
        ilap_contender *contender =
            &runner->contenders.items[runner->start_order[reversed ? count - 1 - i : i]];
        if (contender->twin_of && contender->twin_of->record->error) continue;
        if (!contender->record->error) ILAP_PUSH(&l->arena, &l->contenders, contender);
    }
}

static bool sounds_busy(const char *error) {
    static const char *const words[] = {"busy", "in use", "memory", "alloc", "lock"};
    for (size_t i = 0; i < ILAP_COUNT(words); i++)
        if (strcasestr(error, words[i])) return true;
    return false;
}

/* An engine that runs on the calling CPU alone has no device and no timers. Some show that only in
 * where they placed the model. */
static bool runs_on_cpu_alone(const ilap_contender *contender) {
    unsigned traits = contender->feed->variant->traits;
    const ilap_placements *placement = &contender->record->placement;
    return (traits & ILAP_STARTS_NO_THREADS) ||
           (!(traits & ILAP_RUNS_USER_CODE) && placement->count == 1 &&
            ilap_equal(placement->items[0].device, "cpu"));
}

/* A twin's launches could not be dropped again, and workloads take turns even alone. */
static bool may_mind_turns(const launch *l, const ilap_contender *contender) {
    return l->contenders.count > 1 && !runs_on_cpu_alone(contender) && !ilap_is_remote(contender) &&
           l->runner->contenders.count == l->runner->plan->variants.count &&
           !contender->workloads.count;
}

/* Slow calls are warmed up only in the first launch, whose time then stands for the later ones. */
static void note_time_alone(const launch *l, ilap_contender *contender) {
    enum { FEWEST_CALLS = 3 };
    const ilap_launch *current = ilap_current_launch(contender);
    ilap_numbers *alone = &contender->alone_ns;
    bool is_slow = contender->call_ns >= ILAP_SLOW_CALL_NS,
         is_known =
             !current->warmup_cut_short && current->warmup_calls >= (is_slow ? 1 : FEWEST_CALLS);
    double before_ns = alone->count ? alone->items[alone->count - 1] : NAN;
    ILAP_PUSH(l->runner->arena, alone, is_known ? contender->call_ns : is_slow ? before_ns : NAN);
}

static void warm(launch *l, ilap_contender *contender) {
    ilap_runner_announce(l->runner, "warming up", contender);
    /* With requests or streams, no call in turns is like those of the warm-up. */
    contender->needs_time_alone =
        !contender->feed->traffic && ilap_count_streams(contender->feed->variant) == 1 &&
        !ilap_is_brief(&l->runner->budget) && may_mind_turns(l, contender) &&
        l->runner->launches < ILAP_MOST_LOOKS_AT_TURNS;
    if (ilap_make_ready(contender, &l->runner->budget) && contender->needs_time_alone)
        note_time_alone(l, contender);
}

static bool begin_load(const launch *l, size_t position) {
    ilap_contender *contender = l->contenders.items[position];
    ilap_launch_options options =
        ilap_options_on(l->runner, contender, l->shared_cpu, l->contenders.count > 1);
    options.start_position = position;
    return ilap_begin_load(contender, &options);
}

static void load_and_warm(launch *l, size_t position) {
    ilap_contender *contender = l->contenders.items[position];

    ilap_runner_announce(l->runner, "loading", contender);
    bool has_company = false;
    ILAP_EACH (other, &l->contenders) has_company |= ilap_is_loaded(*other);
    if (!begin_load(l, position) || !ilap_finish_load(contender)) {
        ilap_variant_record *record = contender->record;
        bool loaded_before = contender->is_described;
        contender->may_blame_company =
            has_company && record->error && (loaded_before || sounds_busy(record->error));
        if (contender->may_blame_company && record->error && !*record->hint)
            record->hint = "Another variant was loaded at the time. If the device has room for "
                           "only one, use --exclusive.";
        return;
    }
    warm(l, contender);
}

static double now_ns(const launch *l) { return ilap_runner_elapsed_ns(l->runner); }

/* Times the loaded ones among these in turns, then closes them. */
static void time_group(launch *l, size_t first, size_t count, double setup_ns) {
    ilap_runner *runner = l->runner;
    ilap_group members = {0};
    for (size_t i = first; i < first + count; i++)
        if (ilap_is_loaded(l->contenders.items[i]))
            ILAP_PUSH(&l->arena, &members, l->contenders.items[i]);
    if (!members.count || runner->refuser) return;
    ILAP_EACH (member, &members) {
        ilap_instance *instance = &(*member)->instance;
        instance->takes_turns = !runner->exclusive && may_mind_turns(l, *member);
        instance->may_hang_in_turns =
            instance->takes_turns && !ilap_lookup(&runner->plan->settings, &ilap_exclusive_setting);
    }

    ilap_runner_announce(runner, "timing", members.count == 1 ? members.items[0] : NULL);
    double sensing_ns = 0;
    ILAP_EACH (member, &members)
        sensing_ns += ilap_may_be_sensed(*member) ? ilap_sensing_ns(&runner->budget) : 0;
    ilap_group_cost cost = {.launches_done = runner->launches,
                            .share = (double)count / (double)l->contenders.count,
                            .launch_start_ns = l->start_ns,
                            .sensing_ns = sensing_ns,
                            .setup_ns = setup_ns,
                            .later_share = l->later_share,
                            .timing_before_ns = runner->timing_ns,
                            .round_ns = ilap_prepare_rounds(runner, &members)};
    ilap_round_plan plan = ilap_plan_rounds(&runner->budget, &cost);
    l->cost.only_launch |= plan.only_launch && count == l->contenders.count;
    l->cost.full_ns += setup_ns + sensing_ns +
                       (double)(runner->budget.fixed_runs ? plan.fewest : 2) * cost.round_ns;
    double began_ns = now_ns(l);
    size_t rounds = ilap_run_rounds(runner, &members, &plan, cost.round_ns);
    double timing_ns = runner->timing_ns = now_ns(l) - began_ns;
    if (rounds) l->cost.least_ns -= timing_ns * (1 - 1 / (double)rounds);
    /* Noise made this launch longer than usual. Expect the next to need half of that extra time. */
    if (!runner->budget.fixed_runs && rounds > plan.fewest)
        l->cost.usual_ns -=
            fmax(timing_ns - cost.round_ns - plan.wanted_ns[ILAP_PACE_USUAL], 0) / 2;
    ilap_read_windows(runner, &members, plan.windows);
    ilap_end_launches(&members);
}

static bool is_too_late(const launch *l, const ilap_contender *contender) {
    const ilap_brief_launch *brief = &l->runner->budget.brief;
    return brief->end_ns > 0 && now_ns(l) > brief->end_ns &&
           contender != l->runner->contenders.items;
}

/* Loads one at a time, which gives load times, and shows whether the next will fit in memory. */
static void run_in_sequence(launch *l) {
    ilap_runner *runner = l->runner;
    size_t waiting = 0; /* contenders before `position` that are loaded and not yet timed */
    double setup_ns = 0;
    for (size_t position = 0; position < l->contenders.count && !ilap_interrupted(); position++) {
        ilap_contender *contender = l->contenders.items[position];
        if (is_too_late(l, contender)) {
            waiting += waiting > 0;
            continue;
        }
        if (waiting && ilap_turn_exclusive_for(runner, contender)) {
            for (size_t i = position - waiting; i < position; i++)
                time_group(l, i, 1, setup_ns / (double)waiting);
            waiting = 0;
        }
        double began_ns = now_ns(l);
        load_and_warm(l, position);
        if (runner->exclusive) {
            time_group(l, position, 1, now_ns(l) - began_ns);
            continue;
        }
        setup_ns += now_ns(l) - began_ns;
        if (l->contenders.count > 1) ilap_worker_stop(&contender->instance.worker);
        waiting++;
    }
    if (waiting) time_group(l, 0, waiting, setup_ns);
}

/* Loading is most of what a launch costs, and takes one core. Warming up is still done in turn. */
static void run_loading_together(launch *l, size_t at_once) {
    ilap_runner_announce(l->runner, "loading", NULL);
    for (size_t first = 0; first < l->contenders.count && !ilap_interrupted(); first += at_once) {
        ilap_group batch = {l->contenders.items + first,
                            ILAP_MIN(at_once, l->contenders.count - first), 0};
        for (size_t i = 0; i < batch.count; i++) begin_load(l, first + i);
        ILAP_EACH (member, &batch)
            if (ilap_is_loaded(*member) && ilap_finish_load(*member))
                ilap_worker_stop(&(*member)->instance.worker);
        ILAP_EACH (member, &batch) {
            if (ilap_is_loaded(*member)) warm(l, *member);
            ilap_worker_stop(&(*member)->instance.worker);
            /* Beside other loads, neither time is what the model would take alone. */
            ilap_current_launch(*member)->load_ns = ilap_current_launch(*member)->first_call_ns = 0;
        }
    }
    time_group(l, 0, l->contenders.count, now_ns(l) - l->start_ns);
}

ilap_launch_cost ilap_run_launch(ilap_runner *runner) {
    launch l = {.runner = runner,
                .start_ns = ilap_runner_elapsed_ns(runner),
                .shared_cpu = ilap_choose_shared_cpu(runner->plan)};
    runner->progress.launch = runner->launches + 1;
    draw_start_order(&l);
    ilap_align_requests(runner);

    size_t could = ILAP_MIN(ilap_loads_at_once(runner, l.shared_cpu), l.contenders.count),
           at_once = ilap_wants_load_times(runner) ? 1 : could;
    l.later_share = at_once < could ? TOGETHER_SHARE : 1;
    if (at_once > 1)
        run_loading_together(&l, at_once);
    else
        run_in_sequence(&l);
    ILAP_EACH (contender, &l.contenders) ilap_end_launch(*contender);
    runner->launches++;
    runner->launch_ns = l.cost.full_ns;
    double took_ns = now_ns(&l) - l.start_ns;
    l.cost.usual_ns += took_ns;
    l.cost.least_ns += took_ns;
    if (at_once < 2) runner->sequence_ns = l.cost.usual_ns;
    ilap_arena_free(&l.arena);
    return l.cost;
}
