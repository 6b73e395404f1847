#include "plan/plan.h"

#include "base/text.h"
#include "model/interpreter.h"
#include "plan/check.h"
#include "plan/language.h"
#include "plan/layers.h"
#include "plan/names.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static ilap_model *open_model(ilap_arena *arena, const ilap_plan *plan,
                              const ilap_variant_argument *argument, ilap_error *error) {
    if (!*argument->model) {
        ilap_error_set(error, "a variant does not start with a model");
        ilap_error_hint(
            error, "Quote a variant's flags together with its model, and other flags not at all.");
        return NULL;
    }
    ILAP_EACH (variant, &plan->variants)
        if (strcmp(variant->model->name, argument->model) == 0) return variant->model;
    if (!argument->is_device) return ilap_open_model(arena, argument->model, error);
    ilap_model *chain = ILAP_NEW(arena, ilap_model, 1);
    *chain = (ilap_model){.name = argument->model, .kind = ILAP_MODEL_CHAIN};
    return chain;
}

/* A sweep over sizes would label a model of fixed shape with sizes that it did not run. */
static bool has_sizes_to_sweep(const ilap_model *model, const char *dim) {
    if (model->kind & ILAP_MODEL_OPEN_INPUTS) return true;
    ILAP_EACH (port, &model->graph.inputs)
        for (size_t axis = 0; axis < port->rank; axis++)
            if (port->dims[axis].size < 0 && (axis > 0 || ilap_equal(port->dims[axis].name, dim)))
                return true;
    return false;
}

static bool merge_settings(ilap_arena *arena, const ilap_assignments *shared,
                           const ilap_assignments *own, const ilap_model *model,
                           ilap_assignments *merged, ilap_error *error) {
    ILAP_EACH (given, shared)
        if ((ilap_setting_table[given->id].traits & ILAP_PER_VARIANT) &&
            ilap_setting_applies(given->id, model->kind)) {
            ILAP_PUSH(arena, merged, *given);
            if (given->id == ILAP_SET_DIM && !has_sizes_to_sweep(model, given->key))
                ilap_choose(&merged->items[merged->count - 1], 0);
        }
    ILAP_EACH (given, own) {
        if (!ilap_setting_applies(given->id, model->kind))
            return ILAP_FAIL(error, "%s does not apply to a model like %s", given->origin,
                             model->name);
        ilap_override(arena, merged, given);
    }
    size_t kept = 0;
    bool has_card = ilap_uses_tenstorrent(merged);
    ILAP_EACH (given, merged) {
        bool fits = has_card || !(ilap_setting_table[given->id].traits & ILAP_TENSTORRENT);
        if (!fits && given->source == ILAP_FROM_VARIANT)
            return ILAP_FAIL(error, "%s needs --device tenstorrent, or a profile that has it",
                             given->origin);
        if (fits) merged->items[kept++] = *given;
    }
    merged->count = kept;
    return true;
}

/* Adds one variant for each combination of swept values. The last setting changes fastest. */
static bool expand(ilap_arena *arena, ilap_plan *plan, ilap_model *model,
                   const ilap_assignments *merged, const ilap_language_test *test,
                   ilap_error *error) {
    size_t total = 1;
    ILAP_EACH (given, merged) {
        total *= given->sweep.count;
        if (plan->variants.count + total > ILAP_MAX_VARIANTS)
            return ILAP_FAIL(error, "that makes more than %d variants, which is the limit",
                             ILAP_MAX_VARIANTS);
    }
    for (size_t combination = 0; combination < total; combination++) {
        ilap_variant variant = {.model = model, .test = test->name, .tokens = test->tokens};
        size_t stride = total;
        ILAP_EACH (given, merged) {
            ilap_assignment chosen = *given;
            stride /= given->sweep.count;
            ilap_choose(&chosen, combination / stride % given->sweep.count);
            ILAP_PUSH(arena, &variant.settings, chosen);
            if (given->sweep.count > 1) ILAP_PUSH(arena, &variant.swept, chosen);
        }
        ILAP_EACH (given, &test->settings) ILAP_PUSH(arena, &variant.settings, *given);
        ILAP_PUSH(arena, &plan->variants, variant);
    }
    return true;
}

static bool add_variants(ilap_arena *arena, ilap_plan *plan, const ilap_variant_argument *argument,
                         ilap_error *error) {
    ilap_assignments merged = {0}, shared = plan->settings;
    const ilap_assignment *profile = ilap_lookup(&argument->own, ILAP_SET_DEVICE_PROFILE);
    if (profile && !ilap_layer_settings(arena, &plan->settings, profile, &shared, error))
        return false;
    ilap_language_tests tests = {0};
    ilap_model *model = open_model(arena, plan, argument, error);
    if (!model || !merge_settings(arena, &shared, &argument->own, model, &merged, error))
        return false;
    if (model->kind != ILAP_MODEL_GGUF)
        return expand(arena, plan, model, &merged, &(ilap_language_test){0}, error);
    if (!ilap_list_language_tests(arena, model, &merged, &tests, error)) return false;
    ILAP_EACH (test, &tests)
        if (!expand(arena, plan, model, &merged, test, error)) return false;
    return true;
}

bool ilap_asks_for_provider(const ilap_variant *variant) {
    const char *provider = ilap_text_of(&variant->settings, ILAP_SET_PROVIDER);
    if (!provider) return ilap_lookup(&variant->settings, ILAP_SET_PROVIDER_LIBRARY) != NULL;
    return strcasecmp(provider, "cpu") != 0 && strcasecmp(provider, "CPUExecutionProvider") != 0;
}

static bool resolve_cpus(ilap_arena *arena, const ilap_machine *machine, ilap_variant *variant,
                         ilap_error *error) {
    const ilap_assignment *given = ilap_lookup(&variant->settings, ILAP_SET_CPUS);
    variant->has_cpus = strcmp(given->text, "auto") != 0 && strcmp(given->text, "all") != 0;
    if (!variant->has_cpus) return true;
    if (!ilap_cpuset_parse(given->text, &variant->cpus, error))
        return ILAP_CONTEXT(error, "%s", given->origin);
    if (!machine->can_pin)
        return ILAP_FAIL(error, "%s: this system cannot pin a process to CPUs", given->origin);
    for (size_t cpu = 0; cpu < ILAP_MAX_CPUS; cpu++)
        if (ilap_cpuset_has(&variant->cpus, cpu) && !ilap_cpuset_has(&machine->allowed, cpu))
            return ILAP_FAIL(error, "%s: CPU %zu is not one that this process may use (%s)",
                             given->origin, cpu, ilap_cpuset_format(arena, &machine->allowed));
    return true;
}

/* Runtimes count the machine's cores and overlook affinity and quotas, so the count is always
 * passed to them. */
static bool resolve_threads(ilap_arena *arena, const ilap_machine *machine, ilap_variant *variant,
                            ilap_error *error) {
    if (ilap_lookup(&variant->settings, ILAP_SET_THREADS)) return true;
    double cores = (double)machine->allowed_cores;
    if (variant->has_cpus) cores = fmin(cores, (double)ilap_cpuset_count(&variant->cpus));
    if (machine->cpu_quota > 0) cores = fmin(cores, floor(machine->cpu_quota));
    return ilap_assign(arena, &variant->settings, ILAP_SET_THREADS, ILAP_FROM_DEFAULT, "--threads",
                       ilap_format(arena, "%.0f", fmax(cores, 1)), error);
}

/* ONNX Runtime takes any key in silence. Those under "ep." may be read by a provider's library. */
static void find_unknown_options(ilap_arena *arena, ilap_variant *variant) {
    ILAP_EACH (given, &variant->settings)
        if (given->id == ILAP_SET_SESSION_OPTION && !ilap_starts_with(given->key, "ep.") &&
            !ilap_library_mentions(variant->backend.library.path, given->key))
            ILAP_PUSH(arena, &variant->unknown_options, given->key);
}

static bool resolve_interpreter(ilap_arena *arena, const ilap_plan *plan, ilap_variant *variant,
                                ilap_error *error) {
    const char *where = ilap_text_of(&variant->settings, ILAP_SET_PYTHON);
    for (const ilap_variant *earlier = plan->variants.items; earlier < variant; earlier++)
        if (earlier->backend.is_python &&
            ilap_equal(ilap_text_of(&earlier->settings, ILAP_SET_PYTHON), where))
            variant->backend = earlier->backend;
    if (!variant->backend.is_python)
        variant->backend = (ilap_backend){
            .is_python = true, .library.path = ilap_find_interpreter(arena, where, error)};
    return variant->backend.library.path != NULL;
}

static bool resolve_runtime(ilap_arena *arena, const ilap_plan *plan, ilap_variant *variant,
                            ilap_error *error) {
    if (variant->model->kind == ILAP_MODEL_PYTHON)
        return resolve_interpreter(arena, plan, variant, error);
    ilap_backend *backend = &variant->backend;
    const char *where = ilap_text_of(&variant->settings, ILAP_SET_RUNTIME);
    backend->kind = ilap_runtime_for(variant->model->kind);
    if (!backend->kind) backend->library.path = variant->model->file.path;
    for (const ilap_variant *earlier = plan->variants.items; backend->kind && earlier < variant;
         earlier++)
        if (earlier->backend.kind == backend->kind &&
            ilap_equal(ilap_text_of(&earlier->settings, ILAP_SET_RUNTIME), where))
            *backend = earlier->backend;
    if (!backend->library.path)
        backend->library.path = ilap_find_runtime(arena, backend->kind, where, error);
    if (backend->library.path) find_unknown_options(arena, variant);
    return backend->library.path != NULL;
}

bool ilap_make_plan(ilap_arena *arena, const ilap_arguments *arguments, ilap_plan *plan,
                    ilap_error *error) {
    *plan = (ilap_plan){.settings = arguments->settings};
    ilap_read_machine(arena, "", &plan->machine);
    ILAP_EACH (argument, &arguments->variants)
        if (!add_variants(arena, plan, argument, error)) return false;
    if (!ilap_check_plan(arena, plan, error)) return false;
    ILAP_EACH (variant, &plan->variants)
        if (!resolve_cpus(arena, &plan->machine, variant, error) ||
            !resolve_threads(arena, &plan->machine, variant, error) ||
            !resolve_runtime(arena, plan, variant, error))
            return false;
    ilap_name_variants(arena, plan->variants.items, plan->variants.count);
    return ilap_check_gate(plan, error);
}

bool ilap_prepare_backends(ilap_arena *arena, ilap_plan *plan, const char *scratch,
                           ilap_error *error) {
    ILAP_EACH (variant, &plan->variants) {
        ilap_backend *backend = &variant->backend;
        for (const ilap_variant *earlier = plan->variants.items; earlier < variant; earlier++)
            if (earlier->backend.kind == backend->kind &&
                ilap_equal(earlier->backend.library.path, backend->library.path))
                *backend = earlier->backend;
        if (!backend->adapter && !ilap_prepare_backend(arena, backend, scratch, error))
            return false;
    }
    return true;
}
