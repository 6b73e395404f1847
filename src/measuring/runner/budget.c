#include "measuring/runner/budget.h"

#include <math.h>

#include "plan/command_settings.h"

#define BUDGET_PER_VARIANT_NS (9 * ILAP_S)
#define LIMIT_PER_VARIANT_NS (30 * ILAP_S)
/* A machine's speed changes from one moment to the next, so many short turns pair the variants
 * better than a few long ones, even though each has to be re-warmed. */
#define BLOCK_NS (10 * ILAP_MS)
#define TIMING_PER_LAUNCH_NS (250 * ILAP_MS)
#define NOISY_LAUNCH_PER_VARIANT_NS (1.25 * ILAP_S)

/* After another variant's turn, weights that had stayed in the caches take about this long, and at
 * most this many calls, to settle there again. */
#define REWARM_NS (18 * ILAP_MS)
#define MOST_REWARM_CALLS 4
/* So that re-warming is at most a third of a turn. */
#define TIMED_PER_REWARM_CALL 2
/* A tail needs many calls more than it needs short turns. */
#define TAIL_TIMED_PER_REWARM_CALL 5
/* The most that a launch's first turn is put off by. */
#define LATEST_START_NS (100 * ILAP_MS)
/* Setting up and closing a launch, over setting it up alone. */
#define WITH_CLOSING 1.25
/* Launches count alike, so even one that was slow to load times calls for this share of its time.
 */
#define LEAST_TIMED_SHARE 0.6
/* A difference that is plain needs only this share of the usual timing. */
#define PLAIN_SHARE 0.4
/* Setting up is dear, so a launch that met a burst of other work outlasts it if it can. */
#define DISTURBED_STRETCH 2
#define MOST_OVERRUN_SHARE 0.03 /* of the budget */
/* A noisy launch times calls for this many times its setting up, if enough launches then fit. */
#define TIMING_PER_SETUP 1.5
/* A usual launch times calls for at most this share of the budget. */
#define MOST_BUDGET_SHARE (1.0 / 16)

enum {
    ENOUGH_LAUNCHES = 5,
    /* Two launches give Student's t one degree of freedom, and an interval too wide to use. */
    USEFUL_LAUNCHES = 3,
    /* With fewer than this, Student's t grows faster than longer launches shed their noise. */
    NOISY_LAUNCHES = 9,
    DEAR_LAUNCHES = 7,
    MOST_BLOCK_CALLS = 200,
    FEWEST_ROUNDS = 3,
    FEWEST_ROUNDS_ALONE = 5,
    MOST_FIXED_ROUNDS = 20,
    MOST_ROUNDS = 60,
    MOST_ROUNDS_ALONE = 100,
    MOST_WINDOWS_ALONE = 3
};

ilap_budget ilap_make_budget(const ilap_assignments *settings, size_t variants) {
    size_t launches = (size_t)ilap_number_of(settings, &ilap_launches_setting, 0);
    double scale = launches ? INFINITY : (double)variants;
    return (ilap_budget){
        .variants = variants,
        .budget_ns = ilap_number_of(settings, &ilap_time_setting, scale * BUDGET_PER_VARIANT_NS),
        .limit_ns = ilap_number_of(settings, &ilap_time_setting, scale * LIMIT_PER_VARIANT_NS),
        .fixed_launches = launches,
        .fixed_runs = (size_t)ilap_number_of(settings, &ilap_runs_setting, 0),
        .fixed_warmup = (long)ilap_number_of(settings, &ilap_warmup_setting, -1),
    };
}

bool ilap_is_brief(const ilap_budget *budget) { return budget->brief.warmup_ns > 0; }

bool ilap_check_budget(const ilap_budget *budget, ilap_error *error) {
    size_t samples = budget->variants * ILAP_MAX(budget->fixed_launches, 1) * budget->fixed_runs;
    if (samples <= ILAP_MOST_SAMPLES) return true;
    ilap_error_set(error,
                   "--runs, over all launches and variants, makes %zu samples, and the limit is %d",
                   samples, ILAP_MOST_SAMPLES);
    return ILAP_HINT(error,
                     "Lower it: more launches narrow an interval, and more calls hardly do.");
}

double ilap_warmup_allowance_ns(const ilap_budget *budget) {
    if (ilap_is_brief(budget)) return 4 * budget->brief.warmup_ns;
    return budget->limit_ns / (double)budget->variants / 4;
}

static size_t fixed_rounds(size_t runs) {
    return ILAP_MIN(runs, ILAP_MIN(ILAP_MAX(runs / 5, 5), MOST_FIXED_ROUNDS));
}

size_t ilap_block_calls(const ilap_budget *budget, double call_ns, size_t round) {
    if (budget->fixed_runs) {
        size_t rounds = fixed_rounds(budget->fixed_runs);
        return budget->fixed_runs / rounds + (round < budget->fixed_runs % rounds);
    }
    /* A brief launch wants its few rounds short, more than it wants its time well spent. */
    double blocks_in_turn = budget->variants > 2 && !ilap_is_brief(budget) ? 1 : 2,
           per_rewarm_call = budget->tail_calls ? TAIL_TIMED_PER_REWARM_CALL
                                                : TIMED_PER_REWARM_CALL / blocks_in_turn,
           fewest = fmax(per_rewarm_call * (double)ilap_rewarm_calls(budget, call_ns, true), 1);
    return (size_t)fmin(fmax(BLOCK_NS / call_ns, fewest), MOST_BLOCK_CALLS);
}

/* Even the pause for a message disturbs a very short call, so that always gets one. A slow call
 * needs none, since the disturbance is lost in it. */
size_t ilap_rewarm_calls(const ilap_budget *budget, double call_ns, bool was_stopped) {
    if (budget->fixed_warmup == 0 || budget->skips_rewarm ||
        call_ns >= (was_stopped ? ILAP_SLOW_CALL_NS : ILAP_MS))
        return 0;
    return was_stopped ? (size_t)fmin(fmax(REWARM_NS / call_ns, 1), MOST_REWARM_CALLS) : 1;
}

ilap_turn ilap_vary_turn(const ilap_budget *budget, ilap_turn usual, double call_ns, size_t round,
                         double luck) {
    ilap_turn turn = usual;
    if (!usual.untimed) return turn;
    bool longer = luck >= 0.75;
    if (!round)
        turn.untimed +=
            (size_t)(luck * fmin((double)(usual.untimed + usual.timed), LATEST_START_NS / call_ns));
    else if (budget->fixed_runs)
        turn.untimed += longer;
    else if (usual.timed == 1)
        turn.timed += longer;
    else
        turn.timed = (size_t)lround((double)usual.timed * (0.5 + luck));
    return turn;
}

/* What is left of the budget is shared evenly, so that none of it goes unused. */
static double noisy_timing_ns(const ilap_budget *budget, const ilap_group_cost *cost) {
    if (budget->fixed_launches) return 0;
    double left_ns = budget->budget_ns - cost->launch_start_ns,
           launch_ns = fmin(budget->budget_ns / NOISY_LAUNCHES,
                            NOISY_LAUNCH_PER_VARIANT_NS * (double)budget->variants);
    launch_ns = left_ns / fmax(round(left_ns / launch_ns), 1);
    double other_ns = WITH_CLOSING * cost->setup_ns + cost->round_ns;

    return fmin(
        fmax(launch_ns * cost->share - other_ns, LEAST_TIMED_SHARE * launch_ns * cost->share),
        left_ns * cost->share - other_ns);
}

/* Where setting up is dear, noise is better met with longer launches than with more of them. */
static double dear_timing_ns(const ilap_budget *budget, const ilap_group_cost *cost) {
    if (budget->fixed_launches) return 0;
    return fmin(TIMING_PER_SETUP * cost->setup_ns,
                budget->budget_ns / DEAR_LAUNCHES * cost->share - cost->setup_ns);
}

/* Setting up covers no requests, so the time goes to as few launches as give an interval. */
static double covering_timing_ns(const ilap_budget *budget, const ilap_group_cost *cost) {
    double launches = budget->fixed_launches ? (double)budget->fixed_launches : ENOUGH_LAUNCHES,
           end_ns =
               fmin(cost->launches_done < ENOUGH_LAUNCHES ? budget->budget_ns : budget->limit_ns,
                    isinf(budget->limit_ns) ? LIMIT_PER_VARIANT_NS * (double)budget->variants
                                            : INFINITY),
           to_come = launches - (double)(cost->launches_done % (size_t)launches);
    return (end_ns - cost->launch_start_ns) * cost->share / to_come - WITH_CLOSING * cost->setup_ns;
}

/* A launch that would leave too little of a given --time for another takes the rest. */
static double with_the_rest_ns(const ilap_budget *budget, const ilap_group_cost *cost,
                               double timing_ns, double another_ns) {
    double rest_ns = budget->budget_ns - cost->launch_start_ns - WITH_CLOSING * cost->setup_ns;
    bool is_last = budget->limit_ns == budget->budget_ns && !budget->fixed_launches &&
                   cost->share == 1 && rest_ns - timing_ns < another_ns;
    return is_last ? fmax(timing_ns, rest_ns) : timing_ns;
}

static ilap_round_plan plan_brief_rounds(const ilap_budget *budget, const ilap_group_cost *cost) {
    double members = (double)budget->variants * cost->share,
           fewest = FEWEST_ROUNDS - (cost->round_ns >= members * ILAP_SLOW_CALL_NS),
           left_ns = (budget->brief.end_ns - cost->launch_start_ns) * cost->share;
    size_t rounds =
        (size_t)fmin(fmax(budget->brief.timing_ns * members / cost->round_ns, fewest), MOST_ROUNDS);
    return (ilap_round_plan){
        rounds, rounds, .allowed_ns = fmax(left_ns - cost->setup_ns, cost->round_ns), .windows = 1};
}

/* Several windows stand in for launches, as far as they fit. `left_ns` is after the first. */
static ilap_round_plan plan_only_launch(const ilap_budget *budget, const ilap_group_cost *cost,
                                        double left_ns) {
    ilap_round_plan plan = {FEWEST_ROUNDS_ALONE, MOST_ROUNDS_ALONE,
                            .allowed_ns = left_ns - cost->setup_ns, .only_launch = true,
                            .windows = 1};
    for (; plan.windows < MOST_WINDOWS_ALONE && cost->sensing_ns > 0 &&
           plan.allowed_ns - cost->sensing_ns >= FEWEST_ROUNDS_ALONE * cost->round_ns;
         plan.windows++)
        plan.allowed_ns -= cost->sensing_ns;
    double budget_ns = fmin(budget->budget_ns, BUDGET_PER_VARIANT_NS * (double)budget->variants);
    for (ilap_pace pace = 0; pace < ILAP_PACES; pace++)
        plan.wanted_ns[pace] = (budget_ns - cost->launch_start_ns) * cost->share - cost->setup_ns;
    return plan;
}

static ilap_round_plan plan_usual_rounds(const ilap_budget *budget, const ilap_group_cost *cost) {
    double left_ns = (budget->limit_ns - cost->launch_start_ns) * cost->share;
    double long_warmup_ns =
        cost->launches_done || budget->fixed_warmup >= 0
            ? 0
            : fmin(ILAP_FIRST_WARMUP_NS * (double)budget->variants * cost->share,
                   cost->setup_ns / 2);
    double later_setup_ns =
        (cost->setup_ns - long_warmup_ns) * (cost->later_share > 0 ? cost->later_share : 1) +
        cost->sensing_ns;
    double affordable =
        floor((left_ns - long_warmup_ns + cost->sensing_ns) /
              (cost->setup_ns - long_warmup_ns + cost->round_ns + cost->sensing_ns));
    double wanted = budget->fixed_launches ? (double)budget->fixed_launches : ENOUGH_LAUNCHES;
    double to_come = fmax(fmin(wanted - (double)cost->launches_done, affordable), 1);
    double usual_ns = fmin(TIMING_PER_LAUNCH_NS * (double)budget->variants,
                           budget->budget_ns * MOST_BUDGET_SHARE);
    usual_ns = fmax(usual_ns * cost->share, cost->setup_ns / 2);
    double noisy_ns =
               fmax(usual_ns, fmax(noisy_timing_ns(budget, cost), dear_timing_ns(budget, cost))),
           another_ns = cost->setup_ns + usual_ns / 2 + cost->sensing_ns;
    ilap_round_plan plan = {
        .fewest = FEWEST_ROUNDS,
        .most = MOST_ROUNDS,
        .wanted_ns = {[ILAP_PACE_USUAL] = with_the_rest_ns(budget, cost, usual_ns, another_ns),
                      [ILAP_PACE_PLAIN] = usual_ns * PLAIN_SHARE,
                      [ILAP_PACE_NOISY] = with_the_rest_ns(budget, cost, noisy_ns, another_ns),
                      [ILAP_PACE_DISTURBED] = DISTURBED_STRETCH * noisy_ns,
                      [ILAP_PACE_COVERING] = with_the_rest_ns(
                          budget, cost, fmax(covering_timing_ns(budget, cost), noisy_ns),
                          another_ns)},
        .allowed_ns = (left_ns - cost->setup_ns - (to_come - 1) * later_setup_ns) / to_come,
        .only_launch = !cost->launches_done &&
                       (budget->fixed_launches ? to_come == 1 : affordable < USEFUL_LAUNCHES),
        .windows = 1,
    };
    if (plan.only_launch) plan = plan_only_launch(budget, cost, left_ns);
    /* A last launch that was slow to set up runs a little over: with a round or two, its noise
     * would count as much as any other launch. */
    if (cost->launches_done >= ENOUGH_LAUNCHES)
        plan.allowed_ns =
            fmax(plan.allowed_ns, fmin(fmin(usual_ns, cost->timing_before_ns) / 2,
                                       MOST_OVERRUN_SHARE * budget->budget_ns * cost->share));
    /* Even where loading used up the default limit, time calls for a quarter as long as it took. */
    if (budget->limit_ns > budget->budget_ns)
        plan.allowed_ns = fmax(plan.allowed_ns, cost->setup_ns / 4);
    if (budget->fixed_runs) {
        plan.fewest = plan.most = fixed_rounds(budget->fixed_runs);
        plan.allowed_ns =
            budget->limit_ns > budget->budget_ns ? INFINITY : left_ns - cost->setup_ns;
    }
    return plan;
}

/* The rounds share out what a launch's first windows leave, as if those had come before it. */
ilap_round_plan ilap_plan_rounds(const ilap_budget *budget, const ilap_group_cost *cost) {
    ilap_group_cost later = *cost;
    later.launch_start_ns += cost->sensing_ns / cost->share;
    return (ilap_is_brief(budget) ? plan_brief_rounds : plan_usual_rounds)(budget, &later);
}

bool ilap_wants_round(const ilap_round_plan *plan, ilap_pace pace, size_t done, double spent_ns,
                      double round_ns) {
    if (!done) return true;
    bool may_go_on = pace == ILAP_PACE_COVERING && plan->fewest < plan->most;
    if ((done >= plan->most && !may_go_on) || spent_ns + round_ns > plan->allowed_ns) return false;
    return done < plan->fewest || spent_ns < plan->wanted_ns[pace];
}

bool ilap_affords_launch(const ilap_budget *budget, size_t done, double now_ns, double usual_ns,
                         double least_ns) {
    /* A --time that was given cuts the last launch's rounds short, and half of them are worth
     * having. */
    bool may_be_cut = budget->limit_ns == budget->budget_ns && !budget->fixed_runs;
    if (now_ns + (may_be_cut ? (usual_ns + least_ns) / 2 : usual_ns) <= budget->budget_ns)
        return true;
    bool needed = done < (budget->fixed_launches ? budget->fixed_launches : ENOUGH_LAUNCHES);
    return needed && now_ns + (budget->fixed_runs ? usual_ns : least_ns) <= budget->limit_ns;
}

double ilap_expected_end_ns(const ilap_budget *budget, size_t done, double launch_start_ns,
                            double usual_ns) {
    if (!done) return budget->budget_ns;
    size_t wanted =
        budget->fixed_launches ? budget->fixed_launches : ILAP_MAX(ENOUGH_LAUNCHES, done + 1);
    double end_ns = fmin(launch_start_ns + (double)(wanted - done) * usual_ns, budget->limit_ns);
    return budget->fixed_launches ? end_ns : fmax(end_ns, budget->budget_ns);
}
