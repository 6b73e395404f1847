/* `inferlap phases`: where the time of one call goes, on the host. */
#include "measuring/job/experiment.h"
#include "experiments/phases/figures.h"
#include "experiments/phases/view.h"

static void set_up(ilap_runner *runner, const ilap_job *job) {
    (void)job;
    ILAP_EACH (contender, &runner->contenders) contender->mode = ILAP_MODE_PHASES;
}

static void analyse(ilap_result *result, const ilap_runner *runner, const ilap_job *job) {
    (void)runner;
    ilap_add_phase_figures(result);
    ILAP_EACH (variant, &result->variants) {
        const ilap_phases *own = ilap_phases_of(variant);
        const char *how = job->plan.variants.items[ILAP_INDEX(variant, &result->variants)]
                              .backend.engine->how_to_add_phases;
        if (own->phases.count == 1 && own->phases.items[0].id.kind == ILAP_GAP)
            ilap_warn(result, "no_phases", "%s records no phases. %s", variant->name,
                      how ? how : "Call the host's begin_phase and end_phase.");
    }
}

const ilap_experiment ilap_phases_experiment = {
    .kind = {"phases", &ilap_phases_view, &ilap_phases_fields},
    .usage = {"MODEL...",
              "where one call's time goes, on the host",
              {"phases model.py --wrap exec=_launch", "phases old.py new.py --html why.html"},
              {{"wrap", "time a method of a Python target as a phase"},
               {"param", "a value for the target to read"},
               {"time", "the most time to take, such as 2min"},
               {"trace", "a timeline, for Perfetto"},
               {"html", "one page, with plots"},
               {"verbose", "show every figure"}}},
    .set_up = set_up,
    .analyse = analyse};
