#include "measuring/runner/trial_load.h"

#include "core/base/text.h"
#include "core/platform/signals.h"
#include "measuring/runner/lifecycle.h"
#include "measuring/runner/survey.h"
#include "plan/check.h"
#include "plan/command_settings.h"

/* Leaves no launch in the record. */
static bool load_once(ilap_contender *contender, ilap_mode mode, ilap_launch *launch) {
    ilap_launch_options options = ilap_usual_options(contender);
    options.mode = mode;
    bool sound = ilap_begin_launch(contender, &options, NULL);
    ilap_end_launch(contender);
    *launch = *ilap_current_launch(contender);
    contender->record->launches.count = contender->record->series.count = 0;
    return sound;
}

static void try_variant(ilap_contender *contender) {
    ilap_variant_record *record = contender->record;
    ilap_launch launch;
    bool sound = load_once(contender, ILAP_MODE_TRIAL, &launch);

    const char *cache = ilap_find_fact(&record->facts, ILAP_FACT_NOTE, "compile_cache");
    const char *private_cache = ilap_path_join(contender->arena, contender->scratch, "cache");
    if (!sound || !cache || record->fallback.asked ||
        !ilap_list_folder(contender->arena, private_cache).count)
        return;
    record->cold_load_ns = launch.load_ns;
    record->cold_first_call_ns = launch.first_call_ns;
    /* The user's own cache may be empty too, and a launch that filled it would pass for cached. */
    if (!ilap_equal(cache, "private")) load_once(contender, contender->mode, &launch);
}

void ilap_run_trial_loads(ilap_runner *runner) {
    double start_ns = ilap_runner_elapsed_ns(runner);
    ILAP_EACH (contender, &runner->contenders) {
        if (contender->twin_of || contender->record->error || contender->is_described ||
            !(contender->feed->variant->traits & ILAP_COMPILES_ON_LOAD) || ilap_interrupted())
            continue;
        ilap_runner_announce(runner, "trying", contender);
        try_variant(contender);
    }
    ILAP_EACH (contender, &runner->contenders) {
        if (contender->twin_of || contender->held_to || !contender->feed->traffic ||
            contender->record->error || ilap_interrupted() ||
            ilap_is_alone_in_test(runner->plan, contender->feed->variant))
            continue;
        ilap_runner_announce(runner, "reading the outputs of", contender);
        ilap_survey_requests(runner, contender);
    }
    if (ilap_lookup(&runner->plan->settings, &ilap_time_setting) || !runner->progress.doing) return;
    double took_ns = ilap_runner_elapsed_ns(runner) - start_ns;
    runner->budget.budget_ns += took_ns;
    runner->budget.limit_ns += took_ns;
    if (runner->budget.brief.end_ns > 0) runner->budget.brief.end_ns += took_ns;
}
