#include "experiment/run.h"

#include "experiment/experiment.h"
#include "experiment/outputs.h"
#include "platform/signals.h"
#include "runner/capture.h"
#include "runner/launch.h"
#include "runner/trial.h"
#include "stats/stopping.h"

#include <math.h>

/* More would add nothing to a figure, so only fixed counts go on to ILAP_MOST_SAMPLES. */
enum { ENOUGH_SAMPLES = 4000000 };
/* A plain difference is overdue if another launch would end after this much for each variant. */
#define PROMPT_NS (2 * ILAP_S)

static size_t count_peers(const ilap_runner *runner, const ilap_contender *baseline) {
    size_t count = 0;
    ILAP_EACH (other, &runner->contenders)
        count += !other->record->error && !other->original &&
                 ilap_baseline_of(runner, other) == baseline;
    return count;
}

/* Every speedup must be precise enough; so must the latency of a variant that has no peer. */
static bool is_precise(const ilap_runner *runner, double launch_ns) {
    const ilap_assignment *asked = ilap_lookup(&runner->plan->settings, ILAP_SET_PRECISION);
    ilap_arena arena = {0};
    double limit = 1 + ilap_number_of(&runner->plan->settings, ILAP_SET_FAIL_SLOWER, NAN) / 100;
    bool precise = runner->recording.launches > 1;
    ILAP_EACH (contender, &runner->contenders) {
        if (contender->record->error || contender->original || !precise) continue;
        const ilap_contender *baseline = ilap_baseline_of(runner, contender);
        size_t peers = count_peers(runner, baseline);
        if (contender == baseline && peers > 1) continue;
        ilap_precision_goal goal = {.precision =
                                        asked ? asked->number / 100 : ILAP_DEFAULT_PRECISION,
                                    .confidence = ilap_confidence_among(peers),
                                    .relax_for_large = !asked && peers > 1};
        if (goal.relax_for_large) {
            bool is_late = ilap_runner_elapsed_ns(runner) + launch_ns >
                           PROMPT_NS * (double)runner->contenders.count;
            goal.haste = !runner->may_hurry ? ILAP_UNHURRIED : is_late ? ILAP_OVERDUE : ILAP_BRISK;
            goal.margin = ilap_number_of(&runner->plan->settings, ILAP_SET_MARGIN, 0) / 100;
            goal.threshold = isnan(limit) ? 0 : 1 / limit;
        }
        const ilap_series *series = &contender->record->series;
        ilap_numbers logs = peers > 1 ? ilap_log_speedups(&arena, &baseline->record->series, series)
                                      : ilap_log_latencies(&arena, series);
        precise = ilap_goal_met(&goal, logs.items, logs.count);
    }
    ilap_arena_free(&arena);
    return precise;
}

/* NULL to go on. */
static const char *reason_to_stop(const ilap_runner *runner, const ilap_launch_cost *cost) {
    size_t done = runner->recording.launches, fixed = runner->budget.fixed_launches;
    size_t samples = 0;
    bool any_left = false, any_full = false;
    ILAP_EACH (contender, &runner->contenders) {
        any_left |= !contender->record->error && !contender->original;
        any_full |= ilap_is_full(contender);
        samples += contender->samples;
    }
    if (ilap_interrupted()) return "interrupt";
    if (!any_left) return "failure";
    if (any_full) return "samples";
    if (fixed ? done >= fixed : is_precise(runner, cost->usual_ns))
        return fixed ? "launches" : "precision";
    if (!fixed && samples >= ENOUGH_SAMPLES) return "samples";
    bool affordable = ilap_affords_launch(&runner->budget, done, ilap_runner_elapsed_ns(runner),
                                          cost->usual_ns, cost->least_ns);
    return affordable && !cost->only_launch ? NULL : "time";
}

void ilap_measure_steadily(ilap_runner *runner) {
    ilap_run_trials(runner);
    const char *stopped_by = NULL;
    for (ilap_launch_cost cost = {0}; !stopped_by; stopped_by = reason_to_stop(runner, &cost)) {
        runner->progress.expected_ns =
            ilap_expected_end_ns(&runner->budget, runner->recording.launches,
                                 ilap_runner_elapsed_ns(runner), cost.usual_ns);
        cost = ilap_run_launch(runner);
        ilap_check_outputs(runner);
    }
    ilap_runner_finish(runner, stopped_by);
    ilap_capture_variants(runner);
    if (ilap_interrupted()) runner->recording.stopped_by = "interrupt";
}

static json_t *measure(ilap_arena *arena, const ilap_job *job, ilap_observer observer,
                       ilap_error *error) {
    ilap_runner runner;
    if (!ilap_start_job(arena, job, observer, &runner, error)) return NULL;
    /* The other experiments have further figures, which need the launches. */
    runner.may_hurry =
        !ilap_lookup(&job->plan.settings, ILAP_SET_PRECISION) && !runner.budget.fixed_launches;
    ilap_measure_steadily(&runner);
    return ilap_conclude("run", job, &runner, NULL);
}

const ilap_experiment ilap_run = {"run", ILAP_IN_RUN, .measure = measure};
