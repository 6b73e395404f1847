/* `inferlap tune`: the settings to ship, and what they gain over the default. */
#include "experiments/tune/conduct.h"
#include "experiments/tune/confirm.h"
#include "experiments/tune/plan.h"
#include "experiments/tune/view.h"

const ilap_experiment ilap_tune_experiment = {
    .kind = {"tune", &ilap_tune_view, .answer = ilap_gate_the_best},
    .help = "the best settings for --goal, within --limit",
    .settings = &ilap_tune_settings,
    .adjust = ilap_adjust_for_tuning,
    .plan = ilap_plan_tuning,
    .conduct = ilap_conduct_tuning};
