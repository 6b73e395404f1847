/* `inferlap profile`: time and placement by operator. */
#include "analysis/operators.h"
#include "experiment/experiment.h"
#include "experiment/run.h"

static bool plan(ilap_arena *arena, ilap_job *job, ilap_error *error) {
    (void)arena;
    ILAP_EACH (variant, &job->plan.variants) {
        if (!(variant->model->kind & ILAP_MODEL_TARGET)) continue;
        ilap_error_set(
            error,
            "'inferlap profile' is for ONNX and GGUF models, and %s has no graph that it can see",
            variant->model->name);
        return ILAP_HINT(error, "'inferlap phases' shows where a target's time goes.");
    }
    job->budget = ilap_make_budget(&job->plan.settings, 2 * job->plan.variants.count);
    return true;
}

static json_t *measure(ilap_arena *arena, const ilap_job *job, ilap_observer observer,
                       ilap_error *error) {
    ilap_runner runner;
    if (!ilap_start_job(arena, job, observer, &runner, error)) return NULL;
    ilap_runner_add_shadows(&runner);
    ilap_measure_steadily(&runner);
    return ilap_conclude("profile", job, &runner, ilap_add_operator_figures);
}

const ilap_experiment ilap_profiling = {"profile", ILAP_IN_PROFILE, .plan = plan,
                                        .measure = measure};
