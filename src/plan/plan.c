#include "plan/plan.h"

#include "base/text.h"
#include "model/hash.h"
#include "model/places.h"
#include "model/runtime.h"
#include "plan/names.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static ilap_model *open_model(ilap_arena *arena, const ilap_plan *plan, const char *name,
                              ilap_error *error) {
    ILAP_EACH (variant, &plan->variants)
        if (strcmp(variant->model->name, name) == 0) return variant->model;
    return ilap_open_model(arena, name, error);
}

static bool merge_settings(ilap_arena *arena, const ilap_assignments *shared,
                           const ilap_assignments *own, const ilap_model *model,
                           ilap_assignments *merged, ilap_error *error) {
    ILAP_EACH (given, shared)
        if ((ilap_setting_table[given->id].traits & ILAP_PER_VARIANT) &&
            ilap_setting_applies(given->id, model->kind))
            ILAP_PUSH(arena, merged, *given);
    ILAP_EACH (given, own) {
        if (!ilap_setting_applies(given->id, model->kind))
            return ILAP_FAIL(error, "%s does not apply to a model like %s", given->origin,
                             model->name);
        ilap_override(arena, merged, given);
    }
    return true;
}

/* Adds one variant for each combination of swept values. The last setting changes fastest. */
static bool expand(ilap_arena *arena, ilap_plan *plan, ilap_model *model,
                   const ilap_assignments *merged, ilap_error *error) {
    size_t total = 1;
    ILAP_EACH (given, merged) {
        total *= given->sweep.count;
        if (plan->variants.count + total > ILAP_MAX_VARIANTS)
            return ILAP_FAIL(error, "that makes more than %d variants, which is the limit",
                             ILAP_MAX_VARIANTS);
    }
    for (size_t combination = 0; combination < total; combination++) {
        ilap_variant variant = {.model = model};
        size_t stride = total;
        ILAP_EACH (given, merged) {
            ilap_assignment chosen = *given;
            stride /= given->sweep.count;
            ilap_choose(&chosen, combination / stride % given->sweep.count);
            ILAP_PUSH(arena, &variant.settings, chosen);
            if (given->sweep.count > 1) ILAP_PUSH(arena, &variant.swept, chosen);
        }
        ILAP_PUSH(arena, &plan->variants, variant);
    }
    return true;
}

bool ilap_asks_for_provider(const ilap_variant *variant) {
    const char *provider = ilap_text_of(&variant->settings, ILAP_SET_PROVIDER);
    if (!provider) return ilap_lookup(&variant->settings, ILAP_SET_PROVIDER_LIBRARY) != NULL;
    return strcasecmp(provider, "cpu") != 0 && strcasecmp(provider, "CPUExecutionProvider") != 0;
}

/* Options for a provider that was never named would give a CPU's figures under its settings. */
static bool check_provider_options(const ilap_plan *plan, ilap_error *error) {
    bool any_provider = false;
    ILAP_EACH (variant, &plan->variants) any_provider |= ilap_asks_for_provider(variant);
    ILAP_EACH (variant, &plan->variants) {
        const ilap_assignment *option = ilap_lookup(&variant->settings, ILAP_SET_PROVIDER_OPTION);
        const char *library = ilap_text_of(&variant->settings, ILAP_SET_PROVIDER_LIBRARY);
        if (library && !ilap_is_file(library))
            return ILAP_FAIL(error, "--provider-library %s does not exist", library);
        if (option && !ilap_lookup(&variant->settings, ILAP_SET_PROVIDER) && !library &&
            (!any_provider || option->source == ILAP_FROM_VARIANT))
            return ILAP_FAIL(error, "%s needs a --provider to go to", option->origin);
    }
    return true;
}

static bool check_flags_are_used(const ilap_plan *plan, ilap_error *error) {
    const ilap_assignment *cosine =
        ilap_lookup(&plan->variants.items[0].settings, ILAP_SET_MIN_COSINE);
    if (cosine && cosine->source >= ILAP_FROM_FLAG && plan->variants.count == 1) {
        ilap_error_set(error, "%s compares a variant with the first, and there is only one",
                       cosine->origin);
        return ILAP_HINT(error, "To check it against saved outputs, use --expect.");
    }
    unsigned kinds = 0;
    ILAP_EACH (variant, &plan->variants) kinds |= variant->model->kind;
    ILAP_EACH (given, &plan->settings)
        if (given->source == ILAP_FROM_FLAG && !ilap_setting_applies(given->id, kinds))
            return ILAP_FAIL(error, "%s does not apply to any of these models", given->origin);
    return true;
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
            !ilap_library_mentions(variant->runtime.path, given->key))
            ILAP_PUSH(arena, &variant->unknown_options, given->key);
}

static bool resolve_runtime(ilap_arena *arena, const ilap_plan *plan, ilap_variant *variant,
                            ilap_error *error) {
    if (variant->model->kind == ILAP_MODEL_ADAPTER) {
        variant->adapter = ilap_path_resolve(arena, variant->model->file.path);
        return true;
    }
    const char *where = ilap_text_of(&variant->settings, ILAP_SET_RUNTIME);
    for (const ilap_variant *earlier = plan->variants.items; earlier < variant; earlier++)
        if (earlier->model->kind == variant->model->kind &&
            ilap_equal(ilap_text_of(&earlier->settings, ILAP_SET_RUNTIME), where))
            variant->runtime = earlier->runtime;
    if (!variant->runtime.path)
        variant->runtime.path = ilap_find_runtime(arena, &ilap_onnxruntime, where, error);
    if (!variant->runtime.path) return false;
    find_unknown_options(arena, variant);
    variant->adapter = ilap_own_file(arena, "onnxruntime.so", error);
    return variant->adapter != NULL;
}

bool ilap_make_plan(ilap_arena *arena, const ilap_arguments *arguments, ilap_plan *plan,
                    ilap_error *error) {
    *plan = (ilap_plan){.settings = arguments->settings};
    ilap_read_machine(arena, "", &plan->machine);
    ILAP_EACH (argument, &arguments->variants) {
        ilap_assignments merged = {0};
        ilap_model *model = open_model(arena, plan, argument->model, error);
        if (!model ||
            !merge_settings(arena, &plan->settings, &argument->own, model, &merged, error) ||
            !expand(arena, plan, model, &merged, error))
            return false;
    }
    if (!plan->variants.count) {
        ilap_error_set(error, "there is no model to measure");
        return ILAP_HINT(error, "Try 'inferlap model.onnx', or 'inferlap --help'.");
    }
    if (!check_flags_are_used(plan, error) || !check_provider_options(plan, error)) return false;
    ILAP_EACH (variant, &plan->variants)
        if (!resolve_cpus(arena, &plan->machine, variant, error) ||
            !resolve_threads(arena, &plan->machine, variant, error) ||
            !resolve_runtime(arena, plan, variant, error))
            return false;
    ilap_name_variants(arena, plan->variants.items, plan->variants.count);
    return true;
}

bool ilap_hash_plan(ilap_arena *arena, ilap_plan *plan, ilap_error *error) {
    ILAP_EACH (variant, &plan->variants) {
        ilap_hashed_file *runtime = &variant->runtime;
        if (!ilap_hash_model(arena, variant->model, error)) return false;
        for (const ilap_variant *earlier = plan->variants.items; earlier < variant; earlier++)
            if (ilap_equal(earlier->runtime.path, runtime->path))
                runtime->sha256 = earlier->runtime.sha256;
        if (!runtime->path || runtime->sha256) continue;
        runtime->sha256 = ilap_hash_file(arena, runtime->path, error);
        if (!runtime->sha256) return false;
    }
    return true;
}
