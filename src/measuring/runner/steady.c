#include "measuring/runner/steady.h"

#include "core/platform/signals.h"
#include "measuring/runner/coverage.h"
#include "measuring/runner/goals.h"
#include "measuring/runner/launch.h"
#include "measuring/runner/outputs.h"
#include "measuring/runner/turns.h"

/* More samples would not change a figure. Only fixed counts go on to ILAP_MOST_SAMPLES. */
enum { ENOUGH_SAMPLES = 4000000 };

/* A tail that was asked for, or a set of requests, may take the time that a slow model may, if that
 * is enough to finish. `share` is how far it has come. */
static bool can_finish(const ilap_runner *runner, const ilap_launch_cost *cost, double share) {
    double now_ns = ilap_runner_elapsed_ns(runner);
    return share < 1 && now_ns / share <= runner->budget.limit_ns &&
           now_ns + cost->usual_ns <= runner->budget.limit_ns;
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
    if (!any_left || runner->refuser) return "failure";
    if (any_full) return "samples";
    if (!done) return NULL;
    if (runner->referee.is_decided && runner->referee.is_decided(runner)) return "failure";
    if (fixed
            ? done >= fixed
            : ilap_share_covered(runner) >= 1 && ilap_medians_are_precise(runner, cost->usual_ns) &&
                  ilap_has_what_was_asked(runner))
        return fixed ? "launches" : "precision";
    if (!fixed && samples >= ENOUGH_SAMPLES) return "samples";
    bool affordable = ilap_affords_launch(&runner->budget, done, ilap_runner_elapsed_ns(runner),
                                          cost->usual_ns, cost->least_ns);
    affordable = affordable || can_finish(runner, cost, ilap_share_of_needed_calls(runner)) ||
                 can_finish(runner, cost, ilap_share_covered(runner));
    return affordable && !cost->only_launch ? NULL : "time";
}

const char *ilap_measure_steadily(ilap_runner *runner) {
    const char *stopped_by = NULL;
    for (ilap_launch_cost cost = {0}; !stopped_by;) {
        runner->progress.expected_ns = ilap_expected_end_ns(
            &runner->budget, runner->launches, ilap_runner_elapsed_ns(runner), cost.usual_ns);
        cost = ilap_run_launch(runner);
        ilap_check_outputs(runner);
        stopped_by = reason_to_stop(runner, &cost);
        if (ilap_check_turns(runner, stopped_by != NULL) || ilap_interrupted())
            stopped_by = reason_to_stop(runner, &cost);
    }
    return stopped_by;
}
