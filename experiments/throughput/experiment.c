/* `inferlap throughput`: how many requests a second a variant serves, and how long they then take.
 */
#include "experiments/throughput/diff.h"
#include "experiments/throughput/evidence.h"
#include "experiments/throughput/figures.h"
#include "experiments/throughput/followed.h"
#include "experiments/throughput/plan.h"
#include "experiments/throughput/schedule.h"
#include "experiments/throughput/view.h"

static void analyse(ilap_result *result, const ilap_runner *runner, const ilap_job *job) {
    const ilap_load_plan *plan = job->own;
    (void)runner;
    ILAP_EACH (variant, &result->variants) {
        const ilap_throughput *found = &plan->found[ILAP_INDEX(variant, &result->variants)];
        *ilap_throughput_of(variant) = *found;
        /* What was timed alone is not what was asked about. */
        variant->requests.timed.count = 0;
        if (variant->requests.sha256) variant->requests.covered = found->covered;
    }
}

const ilap_experiment ilap_throughput_experiment = {
    .kind = {"throughput", &ilap_throughput_view, &ilap_throughput_fields,
             .has_measure = ilap_is_of_points, .answer = ilap_answer_under_load,
             .compare = ilap_compare_under_load, .list_own_figures = ilap_list_figures_under_load},
    .usage = {"MODEL...",
              "how much load it holds, and its latency then",
              {"throughput model.onnx --limit p99=50ms",
               "throughput http://127.0.0.1:8080/v1/chat/completions --rate 1,2,4"},
              {{"limit", "what requests must meet, such as p99=50ms", true},
               {"rate", "rates to try, in place of a search"},
               {"concurrency", "numbers of clients that each wait for a reply"},
               {"streams", "calls that may run at once; commas sweep"},
               {"requests", "your own texts, images, audio or arrays"},
               {"time", "the most time to take, such as 2min"},
               {"json", "save the whole result"},
               {"html", "one page, with plots"},
               {"verbose", "show every figure"}}},
    .settings = &ilap_throughput_settings,
    .adjust = ilap_adjust_for_load,
    .plan = ilap_plan_load,
    .schedule = ilap_measure_under_load,
    .analyse = analyse};
