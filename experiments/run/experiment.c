/* `inferlap run`: the latency of each variant, and its speedup against the first. */
#include "measuring/job/experiment.h"
#include "plan/command_settings.h"
#include "render/text/summary.h"
#include "render/text/table.h"
#include "render/text/view.h"

/* The other experiments have further figures, which need all the launches. So do other measures,
 * and a gate must not pass on a dozen calls. */
static void set_up(ilap_runner *runner, const ilap_job *job) {
    runner->may_stop_early = !ilap_lookup(&job->plan.settings, &ilap_precision_setting) &&
                             !runner->budget.fixed_launches && !job->asked.measures.count &&
                             !ilap_has_gate(&job->asked);
}

static const ilap_view view = {
    .title = "Latency",
    .tables = ilap_say_measures,
    .csv = {"variants", ILAP_VARIANT_COLUMNS ILAP_LATENCY_COLUMNS ILAP_SPEEDUP_COLUMNS
            "output=output.verdict cosine=output.cosine max_abs=output.max_abs load_ns "
            "first_call_ns peak_rss_bytes tokens_per_second=tokens_per_second.value "
            "first_token_ns=first_token_ns.median error"},
    .summary = ilap_say_summary,
    .brief = ilap_say_main_table};

const ilap_experiment ilap_run_experiment = {
    .kind = {"run", &view},
    .usage = {"MODEL...",
              "how long each takes, and which is faster",
              {"model.onnx model_int8.onnx --limit p99=+20%",
               "model.onnx --threads 1,2,4 --html threads.html",
               "model.onnx 'model.onnx --provider cuda'"},
              {{"threads", "threads for one call; commas sweep"},
               {"engine", "onnxruntime, openvino and others; commas sweep"},
               {"requests", "your own texts, images, audio or arrays"},
               {"dim", "the size of a free dimension"},
               {"measure", "more measures, such as p99,memory"},
               {"limit", "a gate, such as median=+5% or p99=50ms"},
               {"time", "the most time to take, such as 2min"},
               {"json", "save the whole result"},
               {"html", "one page, with plots"},
               {"verbose", "show every figure"}}},
    .set_up = set_up};
