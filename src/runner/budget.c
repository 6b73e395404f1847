#include "runner/budget.h"

#include <math.h>

#define BUDGET_PER_VARIANT_NS (9 * ILAP_S)
#define LIMIT_PER_VARIANT_NS (30 * ILAP_S)
/* A machine's speed changes from one moment to the next, so many short turns pair the variants
 * better than a few long ones, even though each has to be re-warmed. */
#define BLOCK_NS (10 * ILAP_MS)
#define TIMING_PER_LAUNCH_NS (250 * ILAP_MS)
#define NOISY_LAUNCH_PER_VARIANT_NS (1.25 * ILAP_S)

enum {
    ENOUGH_LAUNCHES = 5,
    /* Two launches give Student's t one degree of freedom, and an interval too wide to use. */
    USEFUL_LAUNCHES = 3,
    /* With fewer than this, Student's t grows faster than longer launches shed their noise. */
    NOISY_LAUNCHES = 9,
    MOST_BLOCK_CALLS = 200,
    MOST_FIXED_ROUNDS = 20,
    MOST_ROUNDS = 60,
    MOST_ROUNDS_ALONE = 100
};

ilap_budget ilap_make_budget(const ilap_assignments *settings, size_t variants) {
    size_t launches = (size_t)ilap_number_of(settings, ILAP_SET_LAUNCHES, 0);
    double scale = launches ? INFINITY : (double)variants;
    return (ilap_budget){
        .variants = variants,
        .budget_ns = ilap_number_of(settings, ILAP_SET_TIME, scale * BUDGET_PER_VARIANT_NS),
        .limit_ns = ilap_number_of(settings, ILAP_SET_TIME, scale * LIMIT_PER_VARIANT_NS),
        .fixed_launches = launches,
        .fixed_runs = (size_t)ilap_number_of(settings, ILAP_SET_RUNS, 0),
        .fixed_warmup = (long)ilap_number_of(settings, ILAP_SET_WARMUP, -1),
    };
}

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
    /* A long call gets two for its dear re-warming. */
    double fewest = call_ns > 2 * BLOCK_NS && call_ns < ILAP_SLOW_CALL_NS ? 2 : 1;
    return (size_t)fmin(fmax(BLOCK_NS / call_ns, fewest), MOST_BLOCK_CALLS);
}

/* Even the pause for a message disturbs a very short call. After another's turn, weights that had
 * stayed in the caches take up to four passes to settle there again, which a long call hides. */
size_t ilap_rewarm_calls(const ilap_budget *budget, double call_ns, bool was_stopped) {
    if (budget->fixed_warmup == 0 || call_ns >= (was_stopped ? ILAP_SLOW_CALL_NS : ILAP_MS))
        return 0;
    return was_stopped ? (size_t)fmin(fmax(18 * ILAP_MS / call_ns, 1), 4) : 1;
}

/* What is left of the budget is shared evenly, so that none of it goes unused. */
static double noisy_timing_ns(const ilap_budget *budget, const ilap_group_cost *cost) {
    if (budget->fixed_launches) return 0;
    double left_ns = budget->budget_ns - cost->launch_start_ns,
           launch_ns = fmin(budget->budget_ns / NOISY_LAUNCHES,
                            NOISY_LAUNCH_PER_VARIANT_NS * (double)budget->variants);
    launch_ns = left_ns / fmax(round(left_ns / launch_ns), 1);
    /* Closing takes a fraction of what loading did. */
    double other_ns = 1.25 * cost->setup_ns + cost->round_ns;
    /* Launches count alike, so one that was slow to load must not be left the noisiest. */
    return fmin(fmax(launch_ns * cost->share - other_ns, 0.6 * launch_ns * cost->share),
                left_ns * cost->share - other_ns);
}

ilap_round_plan ilap_plan_rounds(const ilap_budget *budget, const ilap_group_cost *cost) {
    double left_ns = (budget->limit_ns - cost->launch_start_ns) * cost->share;
    double study_ns =
        cost->launches_done || budget->fixed_warmup >= 0
            ? 0
            : fmin(ILAP_STUDY_NS * (double)budget->variants * cost->share, cost->setup_ns / 2);
    double affordable = floor((left_ns - study_ns) / (cost->setup_ns - study_ns + cost->round_ns));
    double wanted = budget->fixed_launches ? (double)budget->fixed_launches : ENOUGH_LAUNCHES;
    double to_come = fmax(fmin(wanted - (double)cost->launches_done, affordable), 1);
    double usual_ns = fmin(TIMING_PER_LAUNCH_NS * (double)budget->variants, budget->budget_ns / 16);
    usual_ns = fmax(usual_ns * cost->share, cost->setup_ns / 2);
    ilap_round_plan plan = {
        .fewest = 3,
        .most = MOST_ROUNDS,
        .wanted_ns = {[ILAP_PACE_USUAL] = usual_ns,
                      [ILAP_PACE_PLAIN] = usual_ns / 2.5,
                      [ILAP_PACE_NOISY] = fmax(usual_ns, noisy_timing_ns(budget, cost))},
        .allowed_ns = left_ns / to_come - cost->setup_ns,
        .only_launch = !cost->launches_done &&
                       (budget->fixed_launches ? to_come == 1 : affordable < USEFUL_LAUNCHES),
    };
    if (plan.only_launch) {
        double budget_ns =
            fmin(budget->budget_ns, BUDGET_PER_VARIANT_NS * (double)budget->variants);
        plan.fewest = 5;
        plan.most = MOST_ROUNDS_ALONE;
        for (ilap_pace pace = 0; pace < ILAP_PACES; pace++)
            plan.wanted_ns[pace] =
                (budget_ns - cost->launch_start_ns) * cost->share - cost->setup_ns;
        plan.allowed_ns = left_ns - cost->setup_ns;
    }
    /* A load that used up the default limit is worth a few calls, where those are cheap beside it.
     */
    if (budget->limit_ns > budget->budget_ns)
        plan.allowed_ns = fmax(plan.allowed_ns, cost->setup_ns / 4);
    if (budget->fixed_runs) {
        plan.fewest = plan.most = fixed_rounds(budget->fixed_runs);
        plan.allowed_ns =
            budget->limit_ns > budget->budget_ns ? INFINITY : left_ns - cost->setup_ns;
    }
    return plan;
}

bool ilap_wants_round(const ilap_round_plan *plan, ilap_pace pace, size_t done, double spent_ns,
                      double round_ns) {
    if (!done) return true;
    if (done >= plan->most || spent_ns + round_ns > plan->allowed_ns) return false;
    return done < plan->fewest || spent_ns < plan->wanted_ns[pace];
}

bool ilap_affords_launch(const ilap_budget *budget, size_t done, double now_ns, double usual_ns,
                         double least_ns) {
    if (now_ns + usual_ns <= budget->budget_ns) return true;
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
