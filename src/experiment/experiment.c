#include "experiment/experiment.h"

#include "base/suggest.h"
#include "base/text.h"
#include "platform/suspend.h"

const ilap_experiment *ilap_find_experiment(ilap_arena *arena, const char *name,
                                            ilap_error *error) {
    static const ilap_experiment *const all[] = {&ilap_run, &ilap_idle, &ilap_phases,
                                                 &ilap_profiling, &ilap_dispatch};
    ilap_strings names = {0};
    for (size_t i = 0; i < ILAP_COUNT(all); i++) {
        if (ilap_equal(name, all[i]->name)) return all[i];
        ILAP_PUSH(arena, &names, all[i]->name);
    }
    ilap_error_set(error, "there is no experiment named '%s'", name);
    ilap_hint_names(error, name, &names, "The experiments are");
    return NULL;
}

bool ilap_prepare_job(ilap_arena *arena, const ilap_experiment *experiment,
                      ilap_arguments *arguments, ilap_job *job, ilap_error *error) {
    if (experiment->adjust && !experiment->adjust(arena, arguments, job, error)) return false;
    if (!ilap_make_plan(arena, arguments, &job->plan, error)) return false;
    job->budget = ilap_make_budget(&job->plan.settings, job->plan.variants.count);
    if (!ilap_check_budget(&job->budget, error)) return false;
    job->feeds = ilap_make_feeds(arena, &job->plan, error);
    if (!job->feeds || (experiment->plan && !experiment->plan(arena, job, error)) ||
        !ilap_prepare_backends(arena, &job->plan, job->scratch, error))
        return false;
    job->start_ns = ilap_awake_ns();
    ILAP_EACH (variant, &job->plan.variants)
        if (!ilap_hash_model(arena, variant->model, error)) return false;
    return true;
}
