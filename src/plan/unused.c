#include "plan/unused.h"

#include "core/base/text.h"
#include "plan/check.h"
#include "plan/command_settings.h"
#include "plan/variant_settings.h"

void ilap_list_replaced(ilap_arena *arena, const ilap_assignments *settings,
                        ilap_strings *sentences) {
    ILAP_EACH (given, settings) {
        if (!given->replaced) continue;
        const char *remedy = given->setting->traits & ILAP_PER_VARIANT && !given->is_swept &&
                                     !given->replaced_a_sweep
                                 ? ilap_format(arena, " To compare them, use --sweep %s=A,B.",
                                               ilap_path_of_setting(arena, given))
                                 : "";
        ilap_push_unique(
            arena, sentences,
            ilap_format(arena, "%s%s%s was given more than once: '%s' is used, and not '%s'.%s",
                        ilap_flag_of(arena, given->setting), given->key ? " " : "",
                        given->key ? given->key : "", ilap_join(arena, &given->sweep, ","),
                        given->replaced, remedy));
    }
}

/* Where a runtime is installed is a fact about the machine, and no wish for this command. */
static bool is_location(const ilap_setting *setting) {
    ILAP_EACH (engine, &ilap_engines)
        if ((*engine)->location == setting) return true;
    return setting == &ilap_runtime_setting;
}

static bool compares_outputs(const ilap_plan *plan) {
    ILAP_EACH (variant, &plan->variants)
        if (!ilap_is_alone_in_test(plan, variant) ||
            ilap_lookup(&variant->settings, &ilap_expect_setting))
            return true;
    return false;
}

static bool has_requests(const ilap_plan *plan) {
    ILAP_EACH (variant, &plan->variants)
        if (ilap_lookup(&variant->settings, &ilap_requests_setting)) return true;
    return false;
}

static bool is_outranked_everywhere(const ilap_plan *plan, const ilap_assignment *given) {
    ILAP_EACH (variant, &plan->variants) {
        const ilap_assignment *own =
            ilap_lookup_key(&variant->settings, given->setting, given->key);
        if (!own || own->source != ILAP_FROM_VARIANT) return false;
    }
    return given->source == ILAP_FROM_FLAG;
}

/* NULL if it has an effect. */
static const char *why_unused(const ilap_plan *plan, const ilap_assignment *given) {
    const ilap_setting *setting = given->setting;
    if ((setting == &ilap_rtol_setting || setting == &ilap_atol_setting) && !compares_outputs(plan))
        return "there is no second variant, and no --expect";
    if (setting == &ilap_precision_setting && ilap_lookup(&plan->settings, &ilap_launches_setting))
        return "the number of launches is fixed";
    if (setting == &ilap_memory_setting && ilap_lookup(&plan->settings, &ilap_exclusive_setting))
        return "--exclusive decides what is loaded together";
    if ((setting == &ilap_tokenizer_setting || setting == &ilap_field_setting ||
         setting == &ilap_max_tokens_setting) &&
        !has_requests(plan))
        return "there is no --requests";
    if (is_outranked_everywhere(plan, given)) return "every variant has a value of its own";
    return NULL;
}

static void add_if_unused(ilap_arena *arena, const ilap_plan *plan, const ilap_assignment *given,
                          ilap_strings *sentences) {
    const char *reason = why_unused(plan, given);
    ilap_error error;
    if (given->source == ILAP_FROM_DEFAULT || given->is_optional || is_location(given->setting))
        return;
    if (reason)
        ilap_push_unique(arena, sentences,
                         ilap_format(arena, "%s has no effect: %s.", given->origin, reason));
    else if (!ilap_is_used(plan, given, &error))
        ilap_push_unique(arena, sentences, ilap_format(arena, "%s.", error.message));
}

void ilap_list_unused(ilap_arena *arena, const ilap_plan *plan, ilap_strings *sentences) {
    ilap_list_replaced(arena, &plan->settings, sentences);
    ILAP_EACH (given, &plan->settings) add_if_unused(arena, plan, given, sentences);
    ILAP_EACH (variant, &plan->variants) {
        ilap_assignments own = {0};
        ILAP_EACH (given, &variant->settings)
            if (given->source == ILAP_FROM_VARIANT) ILAP_PUSH(arena, &own, *given);
        ilap_list_replaced(arena, &own, sentences);
        ILAP_EACH (given, &own) add_if_unused(arena, plan, given, sentences);
    }
}
