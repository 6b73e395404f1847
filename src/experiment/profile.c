#include "experiment/profile.h"

#include "analysis/operators.h"
#include "experiment/run.h"

json_t *ilap_experiment_profile(ilap_arena *arena, const ilap_job *job, ilap_observer observer,
                                ilap_error *error) {
    ILAP_EACH (variant, &job->plan.variants) {
        if (!(variant->model->kind & ILAP_MODEL_TARGET)) continue;
        ilap_error_set(
            error,
            "'inferlap profile' is for ONNX and GGUF models, and %s has no graph that it can see",
            variant->model->name);
        ilap_error_hint(error, "'inferlap phases' shows where a target's time goes.");
        return NULL;
    }
    ilap_runner runner;
    if (!ilap_runner_open(&runner, arena, &job->plan, job->feeds, job->scratch, job->start_ns,
                          observer, error))
        return NULL;
    ilap_runner_add_shadows(&runner);
    ilap_measure_steadily(&runner);
    return ilap_conclude("profile", job, &runner, ilap_add_operator_figures);
}
