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
    .brief = ilap_say_answers};

const ilap_experiment ilap_run_experiment = {.kind = {"run", &view},
                                             .help =
                                                 "latency of each, and speedup against the first",
                                             .set_up = set_up};
