#include "plan/check.h"

#include "core/base/text.h"
#include "plan/command_settings.h"
#include "plan/engine_choice.h"
#include "plan/variant_settings.h"

bool ilap_is_alone_in_test(const ilap_plan *plan, const ilap_variant *variant) {
    ILAP_EACH (other, &plan->variants)
        if (other != variant && ilap_equal(other->test, variant->test)) return false;
    return true;
}

static bool are_engines_used(const ilap_plan *plan, const ilap_assignment *given,
                             ilap_error *error) {
    ilap_arena arena = {0};
    ilap_file_format_list formats = {0};
    ILAP_EACH (variant, &plan->variants)
        if (variant->model->format) ILAP_PUSH(&arena, &formats, variant->model->format);
    bool are_used = ilap_check_engines_are_used(&arena, given, &formats, error);
    ilap_arena_free(&arena);
    return are_used;
}

bool ilap_is_used(const ilap_plan *plan, const ilap_assignment *given, ilap_error *error) {
    const ilap_setting *location = NULL;
    bool applies = false, has_device = false;
    if (given->setting == &ilap_engine_setting) return are_engines_used(plan, given, error);
    ILAP_EACH (variant, &plan->variants) {
        applies |= ilap_setting_applies(given->setting, variant->backend.engine);
        has_device |= ilap_suits_device(given, variant->device, error);
        if (variant->backend.engine->location) location = variant->backend.engine->location;
    }
    if (given->setting == &ilap_min_cosine_setting && plan->variants.count == 1) {
        ilap_error_set(error, "%s compares a variant with the first, and there is only one",
                       given->origin);
        return ILAP_HINT(error, "To check it against saved outputs, use --expect.");
    }
    if (applies) return has_device;
    ilap_error_set(error, "%s does not apply to any of these models", given->origin);
    const char *own_flags = plan->variants.items[0].backend.engine->own_flags;
    if (own_flags && given->setting->engine_traits & (ILAP_TAKES_DEVICE | ILAP_TAKES_OPTIONS))
        ilap_error_hint(error, "%s", own_flags);
    if (given->setting == &ilap_runtime_setting && location)
        ilap_error_hint(error, "--%s names a target's environment.", location->name);
    return false;
}

static bool check_flags_are_used(const ilap_plan *plan, ilap_error *error) {
    const ilap_assignment *cosine =
        ilap_lookup(&plan->variants.items[0].settings, &ilap_min_cosine_setting);
    bool has_target = false;
    if (cosine && cosine->source == ILAP_FROM_VARIANT && !ilap_is_used(plan, cosine, error))
        return false;
    ILAP_EACH (given, &plan->settings)
        if (given->source == ILAP_FROM_FLAG && !given->is_optional &&
            !ilap_is_used(plan, given, error))
            return false;
    ILAP_EACH (variant, &plan->variants) has_target |= (variant->traits & ILAP_RUNS_USER_CODE) != 0;
    const ilap_device *device = ilap_device_of(&plan->settings);
    return has_target || !device ||
           ILAP_FAIL(error, "%s: only a Python or C target can run on %s",
                     ilap_lookup(&plan->settings, &ilap_device_setting)->origin, device->name);
}

bool ilap_check_plan(ilap_arena *arena, const ilap_plan *plan, ilap_error *error) {
    if (!plan->variants.count) {
        ilap_error_set(error, "there is no model to measure");
        return ILAP_HINT(error, "Try 'inferlap model.onnx', or 'inferlap --help'.");
    }
    if (!check_flags_are_used(plan, error)) return false;
    ILAP_EACH (engine, &ilap_engines)
        if ((*engine)->check_plan && !(*engine)->check_plan(arena, plan, error)) return false;
    return true;
}
