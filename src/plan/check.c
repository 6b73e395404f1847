#include "plan/check.h"

#include "base/suggest.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static bool has_pair(const ilap_plan *plan) {
    ILAP_EACH (variant, &plan->variants)
        for (const ilap_variant *earlier = plan->variants.items; earlier < variant; earlier++)
            if (ilap_equal(earlier->test, variant->test)) return true;
    return false;
}

bool ilap_is_used(const ilap_plan *plan, const ilap_assignment *given, ilap_error *error) {
    unsigned kinds = 0;
    bool has_card = false;
    ILAP_EACH (variant, &plan->variants) {
        kinds |= variant->model->kind;
        has_card |= ilap_uses_tenstorrent(&variant->settings);
    }
    if (given->id == ILAP_SET_MIN_COSINE && plan->variants.count == 1) {
        ilap_error_set(error, "%s compares a variant with the first, and there is only one",
                       given->origin);
        return ILAP_HINT(error, "To check it against saved outputs, use --expect.");
    }
    if (given->id == ILAP_SET_FAIL_SLOWER && !has_pair(plan)) {
        ilap_error_set(error,
                       "%s compares a variant with the first of its test, and there is no second",
                       given->origin);
        return ILAP_HINT(error, "To gate against a saved result, use 'inferlap diff OLD NEW'.");
    }
    if (!ilap_setting_applies(given->id, kinds)) {
        ilap_error_set(error, "%s does not apply to any of these models", given->origin);
        return ILAP_HINT(error, given->id == ILAP_SET_RUNTIME && (kinds & ILAP_MODEL_PYTHON)
                                    ? "--python names a target's environment."
                                    : "");
    }
    return has_card || !(ilap_setting_table[given->id].traits & ILAP_TENSTORRENT) ||
           ILAP_FAIL(error, "%s needs --device tenstorrent, or a profile that has it",
                     given->origin);
}

static bool check_flags_are_used(const ilap_plan *plan, ilap_error *error) {
    const ilap_assignment *cosine =
        ilap_lookup(&plan->variants.items[0].settings, ILAP_SET_MIN_COSINE);
    bool has_target = false;
    if (cosine && cosine->source == ILAP_FROM_VARIANT && !ilap_is_used(plan, cosine, error))
        return false;
    ILAP_EACH (given, &plan->settings)
        if (given->source == ILAP_FROM_FLAG && !given->is_optional &&
            !ilap_is_used(plan, given, error))
            return false;
    ILAP_EACH (variant, &plan->variants)
        has_target |= (variant->model->kind & ILAP_MODEL_TARGET) != 0;
    return has_target || !ilap_uses_tenstorrent(&plan->settings) ||
           ILAP_FAIL(error, "%s: only a Python or C target can run on tenstorrent",
                     ilap_lookup(&plan->settings, ILAP_SET_DEVICE)->origin);
}

/* Any name may be some build's provider; one a slip away from a well-known one is not. */
static bool check_provider_name(ilap_arena *arena, const char *typed, ilap_error *error) {
    ilap_strings known = ilap_split(arena,
                                    "cpu,cuda,tensorrt,openvino,coreml,qnn,vitisai,webgpu,webnn,"
                                    "xnnpack,migraphx,rocm,dnnl,snpe,azure,cann",
                                    ',');
    const char *name = ilap_lowercase(arena, typed), *nearest = ilap_suggest(name, &known);
    if (!nearest || ilap_equal(nearest, name) ||
        labs((long)strlen(name) - (long)strlen(nearest)) > 2)
        return true;
    ilap_error_set(error, "--provider: there is no provider named '%s'", typed);
    return ILAP_HINT(
        error, "Did you mean '%s'? If not, give its full name, which ends in ExecutionProvider.",
        nearest);
}

/* Options for a provider that was never named would give a CPU's figures under its settings. */
static bool check_providers(ilap_arena *arena, const ilap_plan *plan, ilap_error *error) {
    bool any_provider = false;
    ILAP_EACH (variant, &plan->variants) any_provider |= ilap_asks_for_provider(variant);
    ILAP_EACH (variant, &plan->variants) {
        const ilap_assignment *option = ilap_lookup(&variant->settings, ILAP_SET_PROVIDER_OPTION);
        const char *provider = ilap_text_of(&variant->settings, ILAP_SET_PROVIDER),
                   *library = ilap_text_of(&variant->settings, ILAP_SET_PROVIDER_LIBRARY);
        if (library && !ilap_is_file(library))
            return ILAP_FAIL(error, "--provider-library %s does not exist", library);
        if (provider && !library && !check_provider_name(arena, provider, error)) return false;
        if (option && !provider && !library &&
            (!any_provider || option->source == ILAP_FROM_VARIANT))
            return ILAP_FAIL(error, "%s needs a --provider to go to", option->origin);
    }
    return true;
}

bool ilap_check_gate(ilap_plan *plan, ilap_error *error) {
    const ilap_assignment *gate = ilap_lookup(&plan->settings, ILAP_SET_FAIL_SLOWER);
    if (!gate || ilap_is_used(plan, gate, error)) return true;
    if (!gate->is_optional) return false;
    ilap_unset(&plan->settings, ILAP_SET_FAIL_SLOWER, NULL);
    return true;
}

bool ilap_check_plan(ilap_arena *arena, const ilap_plan *plan, ilap_error *error) {
    if (plan->variants.count)
        return check_flags_are_used(plan, error) && check_providers(arena, plan, error);
    ilap_error_set(error, "there is no model to measure");
    return ILAP_HINT(error, "Try 'inferlap model.onnx', or 'inferlap --help'.");
}
