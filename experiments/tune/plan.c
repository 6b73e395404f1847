#include "experiments/tune/plan.h"

#include "core/base/text.h"
#include "experiments/tune/candidates.h"
#include "experiments/tune/pacing.h"
#include "plan/command_settings.h"
#include "plan/language.h"
#include "plan/variant_settings.h"

enum { MOST_CANDIDATES = 1024 };

static bool check_goal(ilap_arena *arena, const char *key, const char *text, ilap_error *error) {
    ilap_measure goal;
    (void)key;
    if (!ilap_find_measure(arena, text, &goal, error)) return false;
    if (!ilap_needs_load(&goal) || goal.observed == ILAP_COMPLETIONS) return true;
    ilap_error_set(error, "%s is a measure of a queue, and tune makes none", goal.name);
    return ILAP_HINT(error, "Tune for requests_per_second, then use 'inferlap throughput'.");
}

static const ilap_setting goal_setting =
    ILAP_SETTING("goal", "MEASURE", "what to make best, within --limit", .default_text = "median",
                 .check = check_goal, .experiment = "tune");

static const ilap_setting *const setting_list[] = {&goal_setting, &ilap_save_profile_setting, NULL};
const ilap_setting_group ilap_tune_settings = {"Tune", ILAP_SECTION_EXPERIMENTS, setting_list};

/* It is then checked, sampled and shown as those of --measure are. */
static bool ask_for_goal(ilap_arena *arena, ilap_assignments *settings, const ilap_measure *goal,
                         ilap_error *error) {
    const ilap_assignment *given = ilap_lookup(settings, &goal_setting),
                          *others = ilap_lookup(settings, &ilap_measure_setting);
    return ilap_equal(goal->name, "median") ||
           ilap_assign(arena, settings, &ilap_measure_setting,
                       others ? others->source : given->source,
                       others ? others->origin : given->origin, goal->name, error);
}

static bool needs_streams(const ilap_arguments *arguments, const ilap_asked *asked,
                          const ilap_measure *goal) {
    bool needs = goal->observed == ILAP_PER_ITEM;
    ILAP_EACH (measure, &asked->measures) needs |= measure->observed == ILAP_COMPLETIONS;
    ILAP_EACH (variant, &arguments->variants)
        needs |= ilap_lookup(&variant->own, &ilap_streams_setting) != NULL;
    return needs;
}

bool ilap_adjust_for_tuning(ilap_arena *arena, ilap_arguments *arguments, ilap_job *job,
                            ilap_error *error) {
    ilap_assignments *settings = &arguments->settings;
    ilap_tune_plan *plan = job->own = ILAP_NEW(arena, ilap_tune_plan, 1);
    const ilap_assignment *gate = ilap_lookup(settings, &ilap_fail_slower_setting);
    if (gate && gate->source == ILAP_FROM_FLAG && !gate->is_optional) {
        ilap_error_set(error, "%s does not apply to 'inferlap tune'", gate->origin);
        return ILAP_HINT(error, "To bound what the answer may cost, use --limit median=+5%%.");
    }
    ilap_unset(settings, &ilap_fail_slower_setting, NULL);
    arguments->most_variants = MOST_CANDIDATES;
    if (!ilap_find_measure(arena, ilap_text_of(settings, &goal_setting), &plan->goal, error) ||
        !ask_for_goal(arena, settings, &plan->goal, error) ||
        !ilap_set_default(arena, settings, &ilap_joined_setting, "true", error))
        return false;
    ilap_asked asked = ilap_read_asked(arena, settings);
    /* Rates are then counted in the same way for one stream as for several. */
    if (needs_streams(arguments, &asked, &plan->goal) &&
        !ilap_set_default(arena, settings, &ilap_streams_setting, "1", error))
        return false;
    return ilap_list_candidates(arena, arguments, &plan->goal, job->scratch, &plan->skipped, error);
}

static bool check_works(const ilap_plan *plan, const ilap_measure *goal, ilap_error *error) {
    bool is_per_amount = ilap_needs_items(goal) || goal->observed == ILAP_PER_AUDIO;
    const ilap_variant *first = plan->variants.items;
    ILAP_EACH (variant, &plan->variants) {
        if (is_per_amount || ilap_equal(variant->test, first->test)) continue;
        ilap_error_set(error, "%s and %s do different work, so their %s cannot be compared",
                       first->name, variant->name, goal->name);
        return ILAP_HINT(error, ilap_is_language_model(variant)
                                    ? "Give one length with -p, and one with -n."
                                    : "Give one size, or use --goal items_per_second.");
    }
    return true;
}

bool ilap_plan_tuning(ilap_arena *arena, ilap_job *job, ilap_error *error) {
    ilap_tune_plan *plan = job->own;
    const ilap_assignments *settings = &job->plan.settings;
    const ilap_variant *first = job->plan.variants.items;
    if (job->plan.variants.count == 1) {
        ilap_error_set(error, "there is only one way to run %s here, so there is nothing to tune",
                       first->name);
        return ILAP_HINT(error, "%s",
                         first->traits & ILAP_RUNS_USER_CODE
                             ? "List what to try, as in --sweep param.tile=16,32,64."
                             : "A setting that you give is not searched. List its values, or name "
                               "a second model.");
    }
    plan->space = ilap_map_space(arena, &job->plan);
    plan->has_time_limit = ilap_lookup(settings, &ilap_time_setting);
    job->budget.budget_ns = ilap_number_of(settings, &ilap_time_setting,
                                           ilap_usual_time_ns(job->plan.variants.count, 0));
    job->budget.limit_ns = ilap_number_of(settings, &ilap_time_setting, ILAP_LONGEST_TUNING_NS);
    return check_works(&job->plan, &plan->goal, error);
}
