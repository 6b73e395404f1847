#include "runner/trial.h"

#include "base/text.h"
#include "platform/signals.h"

/* Leaves no launch in the record. */
static bool load_once(ilap_contender *contender, ilap_launch_record *launch) {
    bool sound = ilap_contender_load(
                     contender, 0,
                     contender->feed->variant->has_cpus ? &contender->feed->variant->cpus : NULL) &&
                 ilap_contender_first_call(contender);
    ilap_contender_close(contender);
    *launch = *ilap_current_launch(contender);
    contender->record->launches.count = contender->record->series.count = 0;
    return sound;
}

static void try_variant(ilap_contender *contender) {
    ilap_variant_record *record = contender->record;
    ilap_launch_record launch;
    contender->on_trial = true;
    bool sound = load_once(contender, &launch);
    contender->on_trial = false;

    const char *cache = ilap_find_fact(&record->facts, ILAP_FACT_NOTE, "compile_cache");
    const char *private_cache = ilap_path_join(contender->arena, contender->scratch, "cache");
    if (!sound || !cache || record->fallback_from ||
        !ilap_list_folder(contender->arena, private_cache).count)
        return;
    record->cold_load_ns = launch.load_ns;
    record->cold_first_call_ns = launch.first_call_ns;
    /* The user's own cache may be empty too, and a launch that filled it would pass for cached. */
    if (!ilap_equal(cache, "private")) load_once(contender, &launch);
}

void ilap_run_trials(ilap_runner *runner) {
    double start_ns = ilap_runner_elapsed_ns(runner);
    ILAP_EACH (contender, &runner->contenders) {
        if (contender->original || !ilap_asks_for_provider(contender->feed->variant) ||
            ilap_interrupted())
            continue;
        ilap_runner_announce(runner, "trying", contender);
        try_variant(contender);
    }
    if (ilap_lookup(&runner->plan->settings, ILAP_SET_TIME) || !runner->progress.doing) return;
    double took_ns = ilap_runner_elapsed_ns(runner) - start_ns;
    runner->budget.budget_ns += took_ns;
    runner->budget.limit_ns += took_ns;
}
