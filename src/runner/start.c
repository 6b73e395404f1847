#include "runner/start.h"

#include "base/text.h"
#include "runner/request.h"

void ilap_begin_open_request(ilap_contender *contender) {
    static const ilap_setting_id passed_on[] = {ILAP_SET_SEED, ILAP_SET_VERBOSE},
                                 held[] = {ILAP_SET_PROVIDER, ILAP_SET_DEVICE, ILAP_SET_DISPATCH};
    const ilap_variant *variant = contender->feed->variant;
    ilap_arena *arena = &contender->worker.arena;
    ilap_strings overrides = ilap_backend_settings(arena, &variant->backend);
    ILAP_PUSH(arena, &overrides, ilap_format(arena, "scratch=%s", contender->scratch));
    for (size_t i = 0; i < ILAP_COUNT(passed_on); i++)
        ILAP_PUSH(arena, &overrides,
                  ilap_format(arena, "%s=%s", ilap_setting_table[passed_on[i]].name,
                              ilap_text_of(contender->command_settings, passed_on[i])));
    ILAP_EACH (workload, &contender->workloads)
        ILAP_PUSH(arena, &overrides, ilap_format(arena, "workload=%.0f", workload->size));
    if (contender->capture_folder)
        ILAP_PUSH(arena, &overrides, ilap_format(arena, "capturing=%s", contender->capture_folder));
    if (variant->backend.is_python)
        ILAP_PUSH(arena, &overrides, ilap_format(arena, "script=%s", variant->model->file.path));
    if (variant->model->function)
        ILAP_PUSH(arena, &overrides, ilap_format(arena, "function=%s", variant->model->function));
    if (contender->original)
        ILAP_PUSH(arena, &overrides, ilap_format(arena, "profiling=%s", contender->scratch));
    const ilap_contender *first = contender->original ? contender->original : contender;
    if (first->inspected) ILAP_PUSH(arena, &overrides, "dispatch_fallback=false");
    if (contender->with_phases) ILAP_PUSH(arena, &overrides, "with_phases=true");
    if (contender->on_trial) ILAP_PUSH(arena, &overrides, "trial=true");
    /* Later workers are held to what the first one did, so that one label is true of them all. */
    ILAP_PUSH(arena, &overrides, first->inspected ? "allow_fallback=false" : "inspect=true");
    for (size_t i = 0; i < ILAP_COUNT(held); i++) {
        const char *name = ilap_setting_table[held[i]].name,
                   *value = ilap_find_fact(&first->record->facts, ILAP_FACT_EFFECTIVE, name);
        if (value) ILAP_PUSH(arena, &overrides, ilap_format(arena, "%s=%s", name, value));
    }
    ilap_begin_load_request(&contender->worker.request, ILAP_MSG_OPEN, variant->backend.adapter,
                            variant->model->file.path, &variant->settings, &overrides);
}

/* A script that ignores ctx.threads should still not be labelled with a count that it lacks. */
static void limit_thread_pools(ilap_arena *arena, const ilap_assignments *settings,
                               ilap_strings *environment) {
    static const char *const variables[] = {"OMP_NUM_THREADS", "MKL_NUM_THREADS",
                                            "OPENBLAS_NUM_THREADS"};
    const ilap_assignment *threads = ilap_lookup(settings, ILAP_SET_THREADS);
    for (size_t i = 0; threads->source != ILAP_FROM_DEFAULT && i < ILAP_COUNT(variables); i++)
        if (!ilap_pairs_find(environment, variables[i]))
            ILAP_PUSH(arena, environment, ilap_format(arena, "%s=%s", variables[i], threads->text));
}

ilap_command ilap_worker_command(const ilap_contender *contender) {
    ilap_arena *arena = contender->arena;
    const ilap_variant *variant = contender->feed->variant;
    ilap_command command = {.may_stray = variant->model->kind & ILAP_MODEL_TARGET,
                            .environment = ilap_values_of(arena, &variant->settings, ILAP_SET_ENV)};
    ILAP_EACH (word, &contender->launcher) ILAP_PUSH(arena, &command.arguments, *word);
    if (variant->backend.is_python) {
        ILAP_PUSH(arena, &command.arguments, variant->backend.library.path);
        limit_thread_pools(arena, &variant->settings, &command.environment);
    }
    ILAP_PUSH(arena, &command.arguments, contender->program);
    /* Metal reads this as the process starts. */
    if (contender->capture_folder)
        ILAP_PUSH(arena, &command.environment, "METAL_CAPTURE_ENABLED=1");
    if (!contender->launcher.count) return command;
    /* Given a pipe, perf writes its whole recording there. */
    command.stdout_path = ilap_path_join(arena, contender->capture_folder, ILAP_LAUNCHER_OUTPUT);
    command.folder = contender->capture_folder;
    ILAP_PUSH(arena, &command.arguments, ilap_path_resolve(arena, "."));
    return command;
}
