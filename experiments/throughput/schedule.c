/* A round is one window of each variant at each of its points. The variants alternate, and meet the
 * same arrivals. They get fresh launches as often as their loading allows. */
#include "experiments/throughput/schedule.h"

#include <math.h>

#include "core/base/units.h"
#include "core/platform/signals.h"
#include "core/platform/suspend.h"
#include "experiments/throughput/capacity.h"
#include "experiments/throughput/plan.h"
#include "experiments/throughput/serving.h"
#include "measuring/runner/lifecycle.h"
#include "measuring/runner/outputs.h"
#include "measuring/runner/resources.h"
#include "plan/command_settings.h"
#include "plan/variant_settings.h"

/* The rest of the budget is for closing the workers and writing the result. */
#define USABLE_BUDGET 0.97
#define SHARE_FOR_SCOUTING 0.15
/* Even if loading has taken all the time. */
#define LEAST_SHARE_FOR_WINDOWS 0.25
/* Launches last at least this many times as long as their setting up. */
#define LAUNCH_OVER_SETUP 8
#define SHORTEST_WINDOW_NS (200 * ILAP_MS)
#define LONGEST_WINDOW_NS (5 * ILAP_S)
#define CALLS_IN_WINDOW 8
#define FEWEST_CALLS_IN_WINDOW 4
/* Windows of one length could fall in step with something that a server does at a fixed period. */
#define LENGTH_JITTER 0.2
/* A rate at saturation is far steadier than a wait is. */
#define SATURATION_WEIGHT 0.25
/* Variants whose saturation is this near get the same rates. */
#define NEAR_SATURATION 1.15
#define FEWEST_ARRIVALS 2
enum { FEWEST_ROUNDS = 4, USUAL_ROUNDS = 12, SEARCH_ROUNDS = 16, MOST_ROUNDS = 10000 };
/* More would not change a figure. A request takes three numbers. */
enum {
    MOST_WINDOW_REQUESTS = 50000,
    FEWEST_WINDOW_REQUESTS = 200,
    ENOUGH_NUMBERS = 3000000,
    NUMBERS_PER_REQUEST = 3
};
enum { MOST_GIVEN_UP = 3 };

static const double curve_shares[] = {0.1, 0.3, 0.5, 0.7, 0.8, 0.9},
                    slow_curve_shares[] = {0.3, 0.55, 0.8};

typedef struct {
    ilap_serving serving;
    double clients, saturation_per_s; /* from scouting */
} subject;

typedef struct {
    ilap_runner *runner;
    const ilap_load_plan *plan;
    ILAP_LIST(subject) subjects;
    bool has_time_limit, is_slow;
    size_t round, planned_rounds, steps; /* a round has that many windows for each variant */
    double window_ns;
    uint64_t seed, launches_began;
    double setup_ns; /* of the launches under way */
} schedule;

static bool is_sound(const subject *s) {
    return !s->serving.contender->record->error && !ilap_interrupted();
}

static void end_launches(const schedule *e) {
    ILAP_EACH (contender, &e->runner->contenders) ilap_end_launch(contender);
}

/* Loads it if need be, in place of the others if they cannot be loaded together. */
static bool take_turn(schedule *e, subject *s) {
    ilap_runner *runner = e->runner;
    ilap_contender *contender = s->serving.contender;
    if (!is_sound(s)) return false;
    ILAP_EACH (other, &runner->contenders)
        if (other != contender) ilap_worker_stop(&other->instance.worker);
    if (ilap_is_loaded(contender)) return true;
    uint64_t began = ilap_awake_ns();
    ilap_turn_exclusive_for(runner, contender);
    if (runner->exclusive) end_launches(e);
    size_t loaded = 0;
    ILAP_EACH (other, &runner->contenders) loaded += ilap_is_loaded(other);
    runner->progress.launch = contender->record->launches.count + 1;
    bool sound = ilap_launch_serving(&s->serving, loaded);
    e->setup_ns += ilap_since_ns(began);
    ilap_check_outputs(runner);
    return sound && is_sound(s);
}

static double slowest_alone_ns(const schedule *e) {
    double slowest_ns = 0;
    ILAP_EACH (s, &e->subjects)
        if (is_sound(s)) slowest_ns = fmax(slowest_ns, ilap_typical_alone_ns(&s->serving));
    return slowest_ns;
}

static void scout(schedule *e) {
    ilap_runner *runner = e->runner;
    double count = (double)e->subjects.count;
    ILAP_EACH (s, &e->subjects) {
        if (!take_turn(e, s)) continue;
        if (!e->has_time_limit)
            runner->budget.budget_ns =
                fmax(runner->budget.budget_ns,
                     count * ilap_usual_budget_ns(e->plan, ilap_typical_alone_ns(&s->serving)));
        runner->progress.expected_ns = runner->budget.budget_ns;
        if (e->plan->kind == ILAP_GIVEN_POINTS ||
            !ilap_scout_saturation(&s->serving,
                                   SHARE_FOR_SCOUTING * runner->budget.budget_ns / count,
                                   &s->clients, &s->saturation_per_s))
            continue;
        for (const subject *earlier = e->subjects.items; earlier < s; earlier++)
            if (fabs(log(earlier->saturation_per_s / s->saturation_per_s)) < log(NEAR_SATURATION))
                s->saturation_per_s = earlier->saturation_per_s;
    }
    /* The default budget is for the windows. */
    if (!e->has_time_limit) runner->budget.budget_ns += e->setup_ns;
    runner->progress.expected_ns = runner->budget.budget_ns;
}

static bool is_saturation_step(const schedule *e, size_t step) {
    return e->plan->kind != ILAP_GIVEN_POINTS && step + 1 == e->steps;
}

static void plan_rounds(schedule *e) {
    const ilap_runner *runner = e->runner;
    double alone_ns = slowest_alone_ns(e), variants = 0;
    ILAP_EACH (s, &e->subjects) variants += is_sound(s);
    e->is_slow = alone_ns >= ILAP_SLOW_CALL_NS;
    e->steps = e->plan->kind == ILAP_GIVEN_POINTS
                   ? e->plan->points.count
                   : 1 + (e->plan->kind == ILAP_SEARCH ? 2
                          : e->is_slow                 ? ILAP_COUNT(slow_curve_shares)
                                                       : ILAP_COUNT(curve_shares));
    double windows = fmax(variants, 1) *
                     ((double)e->steps -
                      (e->plan->kind == ILAP_GIVEN_POINTS ? 0 : 1 - SATURATION_WEIGHT)),
           left_ns = fmax(USABLE_BUDGET * runner->budget.budget_ns - ilap_runner_elapsed_ns(runner),
                          LEAST_SHARE_FOR_WINDOWS * runner->budget.budget_ns) *
                     LAUNCH_OVER_SETUP / (LAUNCH_OVER_SETUP + 1),
           rounds = e->plan->kind == ILAP_SEARCH ? SEARCH_ROUNDS : USUAL_ROUNDS,
           /* Where each turn needs a load of its own, the rounds are fewer. */
        shortest_ns = fmax(fmax(SHORTEST_WINDOW_NS, CALLS_IN_WINDOW * alone_ns),
                           runner->exclusive && variants > 1 ? 2 * e->setup_ns / windows : 0);
    e->window_ns = fmin(fmax(fmin(left_ns / windows / rounds, LONGEST_WINDOW_NS), shortest_ns),
                        left_ns / windows / FEWEST_ROUNDS);
    /* A window that is shorter than a few calls completes none, so then there are fewer rounds
     * still. */
    e->window_ns = fmax(e->window_ns, fmin(FEWEST_CALLS_IN_WINDOW * alone_ns, left_ns / windows));
    if (runner->budget.fixed_launches)
        e->window_ns = left_ns / windows / (double)runner->budget.fixed_launches;
    e->planned_rounds = (size_t)fmin(fmax(round(left_ns / windows / e->window_ns), 1), MOST_ROUNDS);
}

static bool is_hopeless(const schedule *e, const ilap_load_point *point) {
    size_t given_up = 0;
    for (size_t i = 0; point && i < point->windows.count; i++)
        given_up += point->windows.items[i].given_up;
    return given_up >= (e->is_slow ? 1 : MOST_GIVEN_UP);
}

static void choose_load(const schedule *e, const subject *s, size_t step, ilap_window_plan *plan) {
    const ilap_throughput *found = s->serving.found;
    if (e->plan->kind == ILAP_GIVEN_POINTS) {
        plan->rate_per_s = e->plan->points.items[step].rate_per_s;
        plan->concurrency = e->plan->points.items[step].concurrency;
    } else if (is_saturation_step(e, step)) {
        plan->concurrency = s->clients;
        plan->length_ns *= SATURATION_WEIGHT;
    } else if (e->plan->kind == ILAP_CURVE) {
        plan->rate_per_s = ilap_round_rate(s->saturation_per_s,
                                           (e->is_slow ? slow_curve_shares : curve_shares)[step]);
    } else {
        plan->rate_per_s = ilap_next_rate(found, &e->plan->limits, s->saturation_per_s,
                                          FEWEST_ARRIVALS * ILAP_S / e->window_ns, step == 1);
    }
}

/* False if there was no window to measure. */
static bool measure_step(schedule *e, subject *s, size_t step) {
    ilap_runner *runner = e->runner;
    ilap_random random =
        ilap_random_stream(e->seed, ilap_format(runner->arena, "arrivals %zu %zu", e->round, step));
    if (!is_sound(s)) return false;
    ilap_window_plan plan = ilap_begin_window_plan(&s->serving);
    size_t share =
        ENOUGH_NUMBERS / NUMBERS_PER_REQUEST / e->subjects.count / e->planned_rounds / e->steps;
    plan.is_poisson = e->plan->is_poisson;
    plan.length_ns = e->window_ns * (1 + LENGTH_JITTER * (2 * ilap_random_unit(&random) - 1));
    plan.fixed_requests = runner->budget.fixed_runs;
    plan.most_requests = ILAP_MIN(ILAP_MAX(share, FEWEST_WINDOW_REQUESTS), MOST_WINDOW_REQUESTS);
    plan.seed = ilap_random_next(&random);
    plan.crowding = ilap_draw_crowding(ilap_random_stream(e->seed + step, "crowding").state,
                                       e->round, e->planned_rounds);
    choose_load(e, s, step, &plan);
    if (is_hopeless(e, ilap_find_point(s->serving.found, plan.rate_per_s, plan.concurrency)) ||
        !take_turn(e, s))
        return false;
    ilap_load_point named = {plan.rate_per_s, plan.concurrency};
    ilap_runner_announce(
        runner, ilap_format(runner->arena, "serving %s:", ilap_name_point(runner->arena, &named)),
        s->serving.contender);
    ilap_measure_window(&s->serving, &plan, e->round);
    ilap_load_point *point = ilap_find_point(s->serving.found, plan.rate_per_s, plan.concurrency);
    if (point) point->saturates = is_saturation_step(e, step);
    return true;
}

static bool is_out_of_time(const schedule *e, double more_ns) {
    const ilap_runner *runner = e->runner;
    return (e->has_time_limit || !runner->budget.fixed_launches) &&
           ilap_runner_elapsed_ns(runner) + more_ns > USABLE_BUDGET * runner->budget.budget_ns;
}

/* The order of the variants turns round each time. Those that are loaded one at a time take all
 * their steps in one turn. */
static bool run_round(schedule *e) {
    size_t count = e->subjects.count;
    bool by_variant = e->runner->exclusive, any = false;
    for (size_t i = 0; i < count * e->steps; i++) {
        size_t step = by_variant ? i % e->steps : i / count,
               place = by_variant ? i / e->steps : i % count;
        bool is_reversed = (e->round + (by_variant ? 1 : step)) % 2;
        any |= measure_step(e, &e->subjects.items[is_reversed ? count - 1 - place : place], step);
    }
    return any;
}

/* NULL to go on. */
static const char *reason_to_stop(const schedule *e, double round_ns) {
    size_t numbers = 0, fixed = e->runner->budget.fixed_launches;
    bool any_sound = false, any_full = false;
    ILAP_EACH (s, &e->subjects) {
        any_sound |= is_sound(s);
        any_full |= ilap_is_full(s->serving.contender);
        numbers += s->serving.contender->samples;
    }
    if (ilap_interrupted()) return "interrupt";
    if (!any_sound || e->runner->refuser) return "failure";
    if (fixed && e->round == fixed) return "launches";
    if (any_full || e->round == MOST_ROUNDS ||
        (!fixed && numbers >= ENOUGH_NUMBERS && e->round >= e->planned_rounds))
        return "samples";
    /* It goes on if more than half of a round would fit. */
    return e->round && is_out_of_time(e, round_ns / 2) ? fixed ? "time" : "rounds" : NULL;
}

static void relaunch_if_due(schedule *e, double round_ns) {
    bool is_due = e->runner->budget.fixed_launches ||
                  (ilap_since_ns(e->launches_began) >= LAUNCH_OVER_SETUP * e->setup_ns &&
                   !is_out_of_time(e, e->setup_ns + round_ns));
    if (!is_due) return;
    e->setup_ns = 0;
    e->launches_began = ilap_awake_ns();
    end_launches(e);
    e->setup_ns = ilap_since_ns(e->launches_began);
}

static void begin(schedule *e) {
    ilap_arena *arena = e->runner->arena;
    ILAP_EACH (contender, &e->runner->contenders) {
        const ilap_variant *variant = contender->feed->variant;
        const ilap_traffic *traffic = contender->feed->traffic;
        ilap_throughput *found =
            ilap_clear(&ilap_throughput_form, &e->plan->found[e->subjects.count]);
        found->streams = (double)ilap_count_streams(variant);
        ILAP_START_LIST(arena, &found->points);
        contender->mode = ILAP_MODE_THROUGHPUT;
        ILAP_PUSH(arena, &e->subjects,
                  {{e->runner, contender, found, .is_remote = variant->traits & ILAP_IS_REMOTE,
                    .met = ILAP_NEW(arena, bool, traffic ? ilap_count_calls(traffic) : 0)}});
    }
}

static void count_covered(const ilap_serving *s) {
    const ilap_traffic *traffic = s->contender->feed->traffic;

    for (size_t call = 0; traffic && call < ilap_count_calls(traffic); call++)
        s->found->covered +=
            s->met[call]
                ? (double)ILAP_MIN(traffic->batch, traffic->requests - call * traffic->batch)
                : 0;
}

const char *ilap_measure_under_load(ilap_runner *runner, const ilap_job *job) {
    schedule e = {runner, job->own,
                  .has_time_limit = ilap_lookup(&job->plan.settings, &ilap_time_setting),
                  .seed = (uint64_t)ilap_number_of(&job->plan.settings, &ilap_seed_setting, 0),
                  .launches_began = ilap_awake_ns()};
    const char *stopped_by;
    begin(&e);
    runner->progress.expected_ns = runner->budget.budget_ns;
    scout(&e);
    plan_rounds(&e);
    for (double round_ns = 0; !(stopped_by = reason_to_stop(&e, round_ns)); e.round++) {
        if (e.round) relaunch_if_due(&e, round_ns);

        uint64_t began = ilap_awake_ns();
        double setup_before_ns = e.setup_ns;
        bool any = run_round(&e);
        round_ns = ilap_since_ns(began) - (runner->exclusive ? 0 : e.setup_ns - setup_before_ns);
        if (!any && !(stopped_by = reason_to_stop(&e, 0))) stopped_by = "rounds";
        if (!any) break;
    }
    ILAP_EACH (s, &e.subjects) count_covered(&s->serving);
    return stopped_by;
}
