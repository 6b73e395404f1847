#include "measuring/job/questions.h"

#include <math.h>

#include "core/base/text.h"
#include "plan/check.h"
#include "plan/variant_settings.h"
#include "requests/traffic.h"

typedef enum {
    FITS,
    FITS_NONE,
    FITS_SOME /* which is never allowed: the rest would pass unseen */
} fit;

static bool has_measure(const ilap_variant *variant, const ilap_measure *measure) {
    return ilap_is_language_model(variant) || !measure || !ilap_needs_tokens(measure);
}

static fit fit_of_measure(const ilap_plan *plan, const ilap_measure *measure, const char *flag,
                          ilap_error *error) {
    ILAP_EACH (variant, &plan->variants)
        if (has_measure(variant, measure)) return FITS;
    ilap_error_set(error, "%s: only a language model has %s", flag, measure->name);
    return FITS_NONE;
}

/* `limit` is NULL for --fail-slower. */
static fit fit_of_gate(const ilap_plan *plan, const ilap_limit *limit, const char *flag,
                       ilap_error *error) {
    const ilap_measure *measure = limit ? &limit->measure : NULL;
    bool is_output = limit && limit->kind == ILAP_OF_OUTPUT, any_held = false;
    const ilap_variant *left_out = NULL;
    if (measure && fit_of_measure(plan, measure, flag, error) != FITS) return FITS_NONE;
    if (limit && limit->kind == ILAP_ABSOLUTE) return FITS;
    ILAP_EACH (variant, &plan->variants) {
        bool is_held = !ilap_is_alone_in_test(plan, variant) ||
                       (is_output && ilap_lookup(&variant->settings, &ilap_expect_setting));
        any_held |= is_held;
        if (!is_held && !left_out && has_measure(variant, measure)) left_out = variant;
    }
    if (!left_out) return FITS;
    if (any_held) {
        ilap_error_set(error, "%s would never check %s, since no other variant runs its test", flag,
                       left_out->name);
        ilap_error_hint(error, "Give it a counterpart, or leave that test out.");
        return FITS_SOME;
    }
    ilap_error_set(
        error, "%s compares a variant with the first of its test, and there is no second", flag);
    ilap_error_hint(error, is_output
                               ? "To check it against saved outputs, use --expect."
                               : "To gate against a saved result, use 'inferlap diff OLD NEW'. "
                                 "One variant can be held to an amount, as in --limit p99=50ms.");
    return FITS_NONE;
}

/* False to refuse. */
static bool admit(ilap_arena *arena, ilap_plan *plan, const ilap_assignment *given, fit found,
                  const ilap_error *error) {
    if (found == FITS_NONE && given->is_optional)
        ILAP_PUSH(arena, &plan->unused,
                  ilap_format(arena, "%s, so this job goes without it.", error->message));
    return found == FITS || (found == FITS_NONE && given->is_optional);
}

/* Leaves in `given` the limits that fit, which may be none. */
static bool keep_fitting_limits(ilap_arena *arena, ilap_plan *plan, ilap_assignment *given,
                                ilap_error *error) {
    ilap_limits limits = ilap_read_limits(arena, given);
    ilap_strings kept = {0};
    ILAP_EACH (limit, &limits) {
        const char *flag = ilap_format(arena, "%s %s=%s", given->origin, given->key, limit->text);
        fit found = fit_of_gate(plan, limit, flag, error);
        if (!admit(arena, plan, given, found, error)) return false;
        if (found == FITS) ILAP_PUSH(arena, &kept, limit->text);
    }
    ilap_set_text(arena, given, ilap_join(arena, &kept, ","));
    return true;
}

/* Whether --limit and --measure were meant for many jobs. */
static bool are_optional(const ilap_assignments *settings) {
    ILAP_EACH (given, settings)
        if ((given->setting == &ilap_limit_setting || given->setting == &ilap_measure_setting) &&
            !given->is_optional)
            return false;
    return true;
}

static bool has_streams(const ilap_plan *plan) {
    ILAP_EACH (variant, &plan->variants)
        if (!ilap_lookup(&variant->settings, &ilap_streams_setting)) return false;
    return true;
}

/* Those that are of calls are read only where calls come back to back, in the usual launches. */
static bool check_sensors(const ilap_job *job, ilap_error *error) {
    ILAP_EACH (measure, &job->asked.measures) {
        if (!job->experiment->schedule || !measure->sensor || measure->unit == ILAP_BYTES) continue;
        ilap_error_set(error, "'inferlap %s' does not measure %s", job->experiment->kind.name,
                       measure->name);
        return ILAP_HINT(error, "Use 'inferlap run', where --streams N keeps N callers busy.");
    }
    return true;
}

bool ilap_settle_questions(ilap_arena *arena, ilap_job *job, ilap_error *error) {
    ilap_plan *plan = &job->plan;
    ilap_assignments kept = {0};
    ILAP_EACH (typed, &plan->settings) {
        ilap_assignment given = *typed;
        fit found = given.setting == &ilap_fail_slower_setting
                        ? fit_of_gate(plan, NULL, given.origin, error)
                        : FITS;
        bool is_limit = given.setting == &ilap_limit_setting;
        if (!admit(arena, plan, &given, found, error) ||
            (is_limit && !keep_fitting_limits(arena, plan, &given, error)))
            return false;
        if (found == FITS && (!is_limit || *given.text)) ILAP_PUSH(arena, &kept, given);
    }
    plan->settings = kept;
    job->asked = ilap_read_asked(arena, &kept);
    ILAP_EACH (measure, &job->asked.measures) {
        if (!ilap_needs_load(measure) || job->experiment->kind.has_measure || are_optional(&kept) ||
            (measure->observed == ILAP_COMPLETIONS && has_streams(plan)))
            continue;
        ilap_error_set(error, "%s is a measure of a model under load", measure->name);
        return ILAP_HINT(error, "Use 'inferlap throughput'.");
    }
    if (!are_optional(&kept) && !check_sensors(job, error)) return false;
    const ilap_assignment *measures = ilap_lookup(&kept, &ilap_measure_setting);
    ILAP_EACH (measure, &job->asked.measures)
        if (measures && !measures->is_optional &&
            fit_of_measure(plan, measure, measures->origin, error) != FITS)
            return false;
    return true;
}

bool ilap_check_amounts(const ilap_job *job, ilap_error *error) {
    bool has_items = false, has_audio = false, is_optional = are_optional(&job->plan.settings);

    for (const ilap_feed *feed = job->feeds; feed < job->feeds + job->plan.variants.count; feed++) {
        has_items |= feed->traffic || ilap_count_items(feed) > 0;
        has_audio |= feed->audio.rate > 0 && (feed->audio.input || feed->audio.comes_out);
    }

    ILAP_EACH (measure, &job->asked.measures) {
        bool needs_items = ilap_needs_items(measure);
        if (is_optional ||
            (needs_items ? has_items : has_audio || measure->observed != ILAP_PER_AUDIO))
            continue;
        ilap_error_set(error, "%s needs to know %s", measure->name,
                       needs_items ? "what an item is" : "the audio's rate");
        return ILAP_HINT(error, "Give %s.",
                         needs_items ? "--items N, or --requests" : "--audio-rate HZ");
    }
    return true;
}
