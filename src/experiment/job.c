#include "experiment/job.h"

#include "analysis/fairness.h"
#include "analysis/figures.h"
#include "analysis/gate.h"
#include "analysis/tokens.h"
#include "analysis/warnings.h"
#include "result/build.h"
#include "result/json.h"

bool ilap_start_job(ilap_arena *arena, const ilap_job *job, ilap_observer observer,
                    ilap_runner *runner, ilap_error *error) {
    if (!ilap_runner_open(runner, arena, &job->plan, job->feeds, job->scratch, job->start_ns,
                          observer, error))
        return false;
    runner->budget = job->budget;
    return true;
}

json_t *ilap_conclude(const char *experiment, const ilap_job *job, const ilap_runner *runner,
                      void (*add_own)(json_t *result)) {
    json_t *result =
        ilap_build_result(experiment, job->command, &job->plan, job->feeds, &runner->recording);
    ILAP_EACH (shadow, &runner->contenders)
        if (shadow->original)
            ilap_add_profile(ilap_find_variant(result, shadow->feed->variant->name),
                             &shadow->profile, shadow->record);
    ilap_add_figures(result);
    ilap_add_token_figures(result);
    if (add_own) add_own(result);
    ilap_add_fairness_warnings(result);
    ilap_add_warnings(result);
    ilap_add_gate(result, ilap_number_of(&job->plan.settings, ILAP_SET_FAIL_SLOWER, NAN));
    /* The samples go last, so that someone who opens the file sees the figures first. */
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        json_t *launches = json_incref(ilap_get(variant, "launches"));
        json_object_del(variant, "launches");
        ilap_set(variant, "launches", launches);
    }
    return result;
}
