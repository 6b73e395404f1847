/* `inferlap tune`: the settings to ship, and what they gain over the default. */
#include "experiments/tune/conduct.h"
#include "experiments/tune/confirm.h"
#include "experiments/tune/plan.h"
#include "experiments/tune/view.h"

const ilap_experiment ilap_tune_experiment = {
    .kind = {"tune", &ilap_tune_view, .answer = ilap_gate_the_best},
    .usage = {"MODEL...",
              "the best engine and settings for a goal",
              {"tune model.onnx --save-profile best.yaml",
               "tune model.onnx --goal items_per_second --limit p99=50ms"},
              {{"goal", "the measure to improve (default: median)"},
               {"limit", "what the winner must meet, such as p99=50ms", true},
               {"sweep", "values of a setting to try"},
               {"requests", "your own texts, images, audio or arrays"},
               {"dry_run", "list the candidates, and measure nothing"},
               {"save_profile", "save the best settings, for --device-profile"},
               {"time", "the most time to take, such as 2min"},
               {"html", "one page, with plots"},
               {"verbose", "show every figure"}}},
    .settings = &ilap_tune_settings,
    .adjust = ilap_adjust_for_tuning,
    .plan = ilap_plan_tuning,
    .conduct = ilap_conduct_tuning};
