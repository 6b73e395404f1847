#include "measuring/runner/steady.h"

#include <math.h>

#include "core/platform/signals.h"
#include "core/stats/stopping.h"
#include "measuring/runner/launch.h"
#include "measuring/runner/outputs.h"
#include "plan/command_settings.h"

/* More samples would not change a figure. Only fixed counts go on to ILAP_MOST_SAMPLES. */
enum { ENOUGH_SAMPLES = 4000000 };
/* A plain difference should be reported within this long for each variant. */
#define PROMPT_NS (2 * ILAP_S)

static size_t count_peers(const ilap_runner *runner, const ilap_contender *baseline) {
    size_t count = 0;
    ILAP_EACH (other, &runner->contenders)
        count +=
            !other->record->error && !other->twin_of && ilap_baseline_of(runner, other) == baseline;
    return count;
}

/* Every speedup must be precise enough; so must the latency of a variant that has no peer. */
static bool is_precise(const ilap_runner *runner, double launch_ns) {
    const ilap_assignment *asked = ilap_lookup(&runner->plan->settings, &ilap_precision_setting);
    ilap_arena arena = {0};
    double limit =
        1 + ilap_number_of(&runner->plan->settings, &ilap_fail_slower_setting, NAN) / 100;
    bool precise = runner->launches > 1;
    ILAP_EACH (contender, &runner->contenders) {
        if (contender->record->error || contender->twin_of || !precise) continue;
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
            goal.early_stop = !runner->may_stop_early ? ILAP_NEVER_EARLY
                              : is_late               ? ILAP_EARLY_AND_LATE
                                                      : ILAP_EARLY;
            goal.margin = ilap_number_of(&runner->plan->settings, &ilap_margin_setting, 0) / 100;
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
    size_t done = runner->launches, fixed = runner->budget.fixed_launches;
    size_t samples = 0;
    bool any_left = false, any_full = false;
    ILAP_EACH (contender, &runner->contenders) {
        any_left |= !contender->record->error && !contender->twin_of;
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

const char *ilap_measure_steadily(ilap_runner *runner) {
    const char *stopped_by = NULL;
    for (ilap_launch_cost cost = {0}; !stopped_by; stopped_by = reason_to_stop(runner, &cost)) {
        runner->progress.expected_ns = ilap_expected_end_ns(
            &runner->budget, runner->launches, ilap_runner_elapsed_ns(runner), cost.usual_ns);
        cost = ilap_run_launch(runner);
        ilap_check_outputs(runner);
    }
    return stopped_by;
}
