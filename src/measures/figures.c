#include "measures/figures.h"

#include <math.h>
#include <string.h>

#include "core/base/groups.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/stats/summary.h"

/* A suggested --time has this much to spare. */
#define TIME_TO_SPARE 1.2

typedef struct {
    ilap_variant_result *variant;
    const ilap_evidence *calls;
    double speedup;
} entry;
typedef ILAP_LIST(entry) entries;

ilap_speedup ilap_describe_speedup(const ilap_result *result, const char *baseline_name,
                                   const ilap_series *baseline, const ilap_series *variant,
                                   double level) {
    return ilap_describe_ratio(baseline_name, ilap_series_speedup(baseline, variant, level),
                               ilap_shared_launches(baseline, variant), ilap_margin_of(result),
                               level);
}

ilap_speedup ilap_describe_ratio(const char *baseline_name, ilap_estimate ratio, size_t launches,
                                 double margin, double level) {
    ilap_verdict verdict =
        launches > 1 ? ilap_judge(ratio, margin) : ilap_judge_one_launch(ratio, margin);
    return (ilap_speedup){baseline_name, ratio, verdict, level, (double)launches};
}

static double typical_ns(const ilap_series *series) {
    ilap_arena arena = {0};
    ilap_numbers medians = {0};
    ILAP_EACH (launch, series)
        if (launch->count) ILAP_PUSH(&arena, &medians, ilap_median(launch->items, launch->count));
    double mean = medians.count ? ilap_mean(medians.items, medians.count) : 0;
    ilap_arena_free(&arena);
    return mean;
}

ilap_change ilap_describe_change(const ilap_result *result,
                                 const ilap_variant_result *baseline_variant,
                                 const ilap_series *baseline, const ilap_series *variant,
                                 double level) {
    ilap_estimate change = ilap_series_difference(baseline, variant, level);
    double margin_ns = ilap_margin_of(result) * baseline_variant->latency_ns.median.value;
    double before_ns = typical_ns(baseline);
    bool alone = ilap_shared_launches(baseline, variant) == 1;
    double least_ns = fmax(margin_ns / 2, alone ? ILAP_LAUNCH_SPREAD * before_ns : 0);
    ilap_verdict verdict = change.low > least_ns     ? ILAP_SLOWER
                           : change.high < -least_ns ? ILAP_FASTER
                           : !alone && change.low >= -margin_ns && change.high <= margin_ns
                               ? ILAP_SAME
                               : ILAP_UNCLEAR;
    return (ilap_change){round(before_ns), round(typical_ns(variant)), change, verdict};
}

static ilap_speedup compare(const ilap_result *result, const entry *baseline, const entry *other,
                            double level) {
    ilap_arena arena = {0};
    ilap_pairing pairing = ilap_pair_evidence(&arena, baseline->calls, other->calls);
    ilap_speedup speedup = ilap_describe_speedup(result, baseline->variant->name, &pairing.baseline,
                                                 &pairing.variant, level);
    if (pairing.sets_aside) speedup.calm_launches = speedup.launches;
    speedup.launches =
        (double)ilap_shared_launches(&baseline->calls->series, &other->calls->series);
    ilap_arena_free(&arena);
    return speedup;
}

static const entry *fastest_except(const entries *peers, const entry *excepted) {
    const entry *fastest = NULL;
    ILAP_EACH (peer, peers)
        if (peer != excepted && (!fastest || peer->speedup > fastest->speedup)) fastest = peer;
    return fastest;
}

static void compare_peers(ilap_result *result, const entries *peers) {
    double level = ilap_level_in(result, ilap_confidence_among(peers->count));
    ILAP_EACH (peer, peers) {
        if (peer == peers->items) continue;
        peer->variant->speedup = compare(result, peers->items, peer, level);
        peer->speedup = peer->variant->speedup.ratio.value;
    }
    if (peers->count < 3) return;
    const entry *fastest = fastest_except(peers, NULL);
    ILAP_PUSH(
        result->arena, &result->leads,
        {fastest->variant->name, compare(result, fastest_except(peers, fastest), fastest, level)});
}

void ilap_add_speedups(ilap_result *result, const ilap_subjects *subjects) {
    ilap_arena arena = {0};
    entries sound = {0};
    ilap_strings tests = {0};
    ILAP_EACH (subject, subjects) {
        ILAP_PUSH(&arena, &sound,
                  {subject->variant, ilap_evidence_of(subject->own, ILAP_CALLS), 1});
        ilap_push_unique(&arena, &tests, subject->variant->test);
    }
    ILAP_EACH (test, &tests) {
        entries peers = {0};
        ILAP_EACH (candidate, &sound)
            if (ilap_equal(candidate->variant->test, *test)) ILAP_PUSH(&arena, &peers, *candidate);
        compare_peers(result, &peers);
    }
    ilap_arena_free(&arena);
}

void ilap_fill_fields(const ilap_subject *subject) {
    ilap_variant_result *variant = subject->variant;
    ilap_subject alone = *subject;
    alone.theirs = NULL;
    /* A result holds more of the tokens' times than has a column. */
    variant->first_token_ns = ilap_describe_sorted(
        &ilap_evidence_of(subject->own, ILAP_FIRST_TOKENS)->pool.sorted, ILAP_NO_ESTIMATE);
    variant->token_ns = ilap_describe_sorted(
        &ilap_evidence_of(subject->own, ILAP_LATER_TOKENS)->pool.sorted, ILAP_NO_ESTIMATE);
    for (const ilap_measure *measure = ilap_measures; measure->name; measure++) {
        ilap_estimate figure = ilap_count_values(&alone, measure) >= ilap_values_needed(measure)
                                   ? ilap_take_figure(&alone, measure).estimate
                                   : ILAP_NO_ESTIMATE;
        /* A field that is a plain number takes the value alone, which comes first. */
        memcpy((char *)variant + measure->offset, &figure, measure->size);
    }
}

static void warn_of_few_values(ilap_result *result, const ilap_subject *subject,
                               const ilap_measure *measure, size_t count) {
    ilap_arena *arena = result->arena;
    double needed = (double)ilap_values_needed(measure),
           needed_s =
               ceil(TIME_TO_SPARE * needed / (double)count * result->sampling.elapsed_ns / ILAP_S);
    bool is_fixed = ilap_effective(&result->settings, "runs") > 0 ||
                    ilap_effective(&result->settings, "launches") > 0;
    const char *remedy =
        isnan(needed_s) ? ilap_format(arena, "Measure again with --measure %s.", measure->name)
        : is_fixed ? ilap_format(arena, "Raise --runs or --launches; it would take about %.0f s.",
                                 needed_s)
                   : ilap_format(arena, "--time %.0fs would allow that.", needed_s);
    ilap_warn(result, "too_few_calls", "%s needs %.0f %s, and %s has %zu. %s", measure->name,
              needed, measure->observed == ILAP_LATER_TOKENS ? "tokens" : "calls",
              subject->variant->name, count, remedy);
}

static void add_measure(ilap_result *result, const ilap_subject *subject,
                        const ilap_measure *measure, bool is_asked, ilap_figures *figures) {
    ilap_subject held = *subject;
    size_t needed = ilap_values_needed(measure),
           count = ilap_evidence_of(subject->own, measure->observed)->pool.sorted.count;
    if (count && count < needed && is_asked) warn_of_few_values(result, subject, measure, count);
    if (ilap_count_values(subject, measure) < needed) held.theirs = NULL;
    ilap_figure figure = ilap_take_figure(&held, measure),
                *known = ilap_find_figure(figures, measure->name);
    if (count < needed || !isfinite(figure.estimate.value)) return;
    figure.asked = is_asked;
    if (known)
        known->asked |= is_asked;
    else
        ILAP_PUSH(result->arena, figures, figure);
}

void ilap_add_measures(ilap_result *result, const ilap_subject *subject, const ilap_asked *asked,
                       ilap_figures *figures) {
    for (const ilap_measure *measure = ilap_measures; measure->name; measure++)
        if (measure->statistic->compare || !measure->size)
            add_measure(result, subject, measure, false, figures);
    ILAP_EACH (measure, &asked->measures) add_measure(result, subject, measure, true, figures);
}

/* One line for each reason, however many variants it is true of. */
static void warn_of_absent_sensor(ilap_result *result, const ilap_subjects *subjects,
                                  const ilap_measure *measure) {
    ilap_arena arena = {0};
    ilap_groups groups = {0};
    ILAP_EACH (subject, subjects)
        if (isnan(ilap_take_figure(subject, measure).estimate.value))
            ilap_add_to_group(&arena, &groups,
                              ilap_explain_absence(&arena, &subject->variant->sensors, measure),
                              subject->variant->name);
    ILAP_EACH (group, &groups)
        ilap_warn(result, "no_sensor", "%s: %s.",
                  group->names.count > 1 && group->names.count == subjects->count
                      ? "for each variant"
                      : ilap_join(&arena, &group->names, ", "),
                  group->text);
    ilap_arena_free(&arena);
}

void ilap_warn_of_missing_measures(ilap_result *result, const ilap_subjects *subjects,
                                   const ilap_asked *asked) {
    ILAP_EACH (measure, &asked->measures) {
        bool any = measure->sensor && subjects->count;
        if (any) warn_of_absent_sensor(result, subjects, measure);
        ILAP_EACH (subject, subjects)
            any |= !isnan(ilap_take_figure(subject, measure).estimate.value);
        if (!any && (subjects->count || !result->variants.count))
            ilap_warn(result, "unused_setting", "no variant has the measure %s.", measure->name);
    }
}
