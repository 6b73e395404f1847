/* `inferlap profile`: time and placement by operator. */
#include "measuring/job/experiment.h"
#include "experiments/profile/figures.h"
#include "experiments/profile/view.h"

static bool plan(ilap_arena *arena, ilap_job *job, ilap_error *error) {
    (void)arena;
    ILAP_EACH (variant, &job->plan.variants) {
        if (variant->traits & ILAP_HAS_PROFILER) continue;
        if (variant->model->signature.nodes)
            return ILAP_FAIL(error, "%s runs on the engine %s, which has no profiler%s",
                             variant->model->name, variant->backend.engine->name,
                             variant->model->signature.sizes_outputs_late
                                 ? ", since an output's size is computed in the call"
                                 : "");
        ilap_error_set(
            error,
            "'inferlap profile' is for a model's own file, and %s has no graph that it can see",
            variant->model->name);
        return ILAP_HINT(error, "'inferlap phases' shows where a target's time goes.");
    }
    job->budget = ilap_make_budget(&job->plan.settings, 2 * job->plan.variants.count);
    return true;
}

static void set_up(ilap_runner *runner, const ilap_job *job) {
    (void)job;
    ilap_runner_add_twins(runner);
    ILAP_EACH (twin, &runner->contenders) {
        if (!twin->twin_of) continue;
        twin->read_timeline = ilap_read_timeline;
        twin->profile = ILAP_NEW(runner->arena, ilap_timeline_totals, 1);
    }
}

static void analyse(ilap_result *result, const ilap_runner *runner, const ilap_job *job) {
    (void)job;
    ILAP_EACH (twin, &runner->contenders) {
        if (!twin->twin_of) continue;
        ilap_variant_result *variant =
            &result->variants.items[ILAP_INDEX(twin->twin_of, &runner->contenders)];
        if (!ilap_variant_is_ok(variant)) continue;
        variant->profile_error = twin->record->error;
        if (variant->profile_error && twin->record->log.count) variant->log = twin->record->log;
        if (!variant->profile_error)
            ilap_add_profile(result, variant, twin->profile, &twin->record->launches);
    }
}

const ilap_experiment ilap_profile_experiment = {
    .kind = {"profile", &ilap_profile_view, &ilap_profile_fields},
    .usage = {"MODEL...",
              "time and placement by operator",
              {"profile model.onnx", "profile model.onnx model_int8.onnx --html why.html"},
              {{"dim", "the size of a free dimension"},
               {"time", "the most time to take, such as 2min"},
               {"trace", "a timeline, for Perfetto"},
               {"csv", "every node, for a spreadsheet"},
               {"html", "one page, with plots"},
               {"verbose", "show every figure"}}},
    .plan = plan,
    .set_up = set_up,
    .analyse = analyse};
