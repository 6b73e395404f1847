#include "experiments/throughput/figures.h"

#include <math.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/stats/summary.h"
#include "experiments/throughput/capacity.h"
#include "experiments/throughput/evidence.h"
#include "experiments/throughput/pair.h"

#define LATE_SHARE 0.1
/* Rates this near the capacity tell of it. */
#define NEAR_CAPACITY 0.6
enum { MOST_NAMED_CAUSES = 3, FEWEST_REQUESTS = 10 };

static void add_figure(ilap_result *result, const ilap_subject *subject,
                       const ilap_measure *measure, bool is_asked, ilap_load_point *point) {
    ilap_measure own = ilap_under_load(measure);
    ilap_subject held = *subject;
    ilap_figure *known = ilap_find_figure(&point->measures, own.name);
    if (known) known->asked |= is_asked;
    if (known || !ilap_is_of_points(&own) ||
        ilap_evidence_of(held.own, own.observed)->pool.sorted.count < ilap_values_needed(&own))
        return;
    /* At two saturations the waits follow from the counts of clients, which may differ. */
    if (ilap_count_values(subject, &own) < ilap_values_needed(&own) ||
        (point->saturates && !ilap_is_a_rate(&own)))
        held.theirs = NULL;
    ilap_figure figure = ilap_take_figure(&held, &own);
    figure.asked = is_asked;
    if (isfinite(figure.estimate.value)) ILAP_PUSH(result->arena, &point->measures, figure);
}

static void settle_point(ilap_arena *arena, const ilap_throughput *throughput,
                         ilap_load_point *point) {
    point->succeeded = 0;
    point->failures = (ilap_failures){0};
    ILAP_EACH (window, &point->windows) {
        point->succeeded += (double)window->samples_ns.count;
        ILAP_EACH (failure, &window->failures)
            ilap_add_failures(arena, &point->failures, failure->cause, failure->count);
    }
    point->overloaded = ilap_is_overloaded(throughput, point);
    point->client_limited = ilap_is_client_busy(point) || ilap_share_late(point) > LATE_SHARE;
}

static void add_figures(ilap_result *result, const ilap_load_pair *pair, const ilap_asked *asked) {
    ILAP_EACH (point, &pair->own->points) {
        ilap_arena scratch = {0};
        ilap_subject subject = ilap_subject_at(&scratch, pair, point);
        for (const ilap_measure *measure = ilap_measures; measure->name; measure++)
            if (measure->statistic->compare) add_figure(result, &subject, measure, false, point);
        ILAP_EACH (measure, &asked->measures) add_figure(result, &subject, measure, true, point);
        ilap_arena_free(&scratch);
    }
}

/* Too few requests can miss a tail altogether, and would show any rate to hold. */
static bool has_enough_requests(ilap_result *result, const ilap_load_pair *pair,
                                const ilap_limits *limits, double capacity_per_s) {
    ilap_arena scratch = {0};
    bool enough = true;
    ILAP_EACH (limit, limits) {
        double count = 0, needed = (double)ilap_values_needed(&limit->measure);
        ILAP_EACH (point, &pair->own->points)
            ILAP_EACH (window, &point->windows)
                if (point->rate_per_s >= NEAR_CAPACITY * capacity_per_s)
                    count +=
                        (double)ilap_times_in(&scratch, pair->own, window, limit->measure.observed)
                            .count;
        if (count == 0 || count >= needed) continue;
        enough = false;
        ilap_warn(result, "too_few_calls",
                  "%s needs %.0f requests near the capacity, and %s has %.0f, so its capacity may "
                  "be too high. Raise --time, or limit a lower percentile.",
                  limit->measure.name, needed, pair->subject.variant->name, count);
    }
    ilap_arena_free(&scratch);
    return enough;
}

static void add_capacity(ilap_result *result, const ilap_load_pair *pair) {
    ilap_limits limits = ilap_saved_limits(result->arena, pair->own);
    ilap_figure *capacity = ilap_clear(&ilap_figure_form, &pair->own->capacity_per_s);
    const ilap_subject *subject = &pair->subject;
    if (!ilap_saturating_point(pair->own) || !ilap_variant_is_ok(subject->variant)) return;
    capacity->estimate = ilap_estimate_capacity(pair->own, &limits, subject->own_level);
    if (isnan(capacity->estimate.value)) return;
    capacity->unit = ilap_unit_names[ILAP_PER_SECOND];
    if (capacity->estimate.value > 0 &&
        !has_enough_requests(result, pair, &limits, capacity->estimate.value))
        capacity->estimate.low = capacity->estimate.high = NAN;
    if (!pair->theirs) return;
    ilap_estimate theirs = pair->theirs->capacity_per_s.estimate,
                  ratio = ilap_compare_capacities(pair->own, pair->theirs, &limits,
                                                  subject->change_level);
    if (!ilap_has_interval(capacity->estimate) || !ilap_has_interval(theirs))
        ratio.low = ratio.high = NAN;
    if (isfinite(ratio.value))
        capacity->change = (ilap_figure_change){ratio,
                                                subject->baseline_name,
                                                theirs.value,
                                                ilap_judge(ratio, subject->margin),
                                                subject->change_level,
                                                NAN};
}

static const char *name_points(ilap_arena *arena, const ilap_strings *names) {
    if (names->count < 3) return ilap_join(arena, names, " and ");
    const char *rest = names->count == 3 ? names->items[2]
                                         : ilap_format(arena, "%zu more points", names->count - 2);
    return ilap_format(arena, "%s, %s and %s", names->items[0], names->items[1], rest);
}

static void warn_of_client(ilap_result *result, const ilap_variant_result *variant) {
    ilap_arena *arena = result->arena;
    const ilap_throughput *throughput = ilap_throughput_of(variant);
    ilap_strings busy = {0}, late = {0}, capped = {0};
    double worst_share = 0;
    ILAP_EACH (point, &throughput->points) {
        bool waited = false;
        ILAP_EACH (window, &point->windows)
            ILAP_EACH (queue_ns, &window->queue_ns)
                waited |= *queue_ns > 0 && throughput->alone_ns > 0;
        if (waited && ilap_find_setting(&variant->settings, "streams")->source == ILAP_FROM_DEFAULT)
            ILAP_PUSH(arena, &capped, ilap_name_point(arena, point));
        if (!point->client_limited) continue;
        ilap_strings *named = ilap_is_client_busy(point) ? &busy : &late;
        ILAP_PUSH(arena, named, ilap_name_point(arena, point));
        if (named == &late) worst_share = fmax(worst_share, ilap_share_late(point));
    }
    if (busy.count)
        ilap_warn(result, "client_limited",
                  "at %s, inferlap's own thread had no time to spare, so it set the pace and not "
                  "%s, which may serve more. Give inferlap a core of its own, or a faster one.",
                  name_points(arena, &busy), variant->name);
    if (late.count)
        ilap_warn(result, "client_limited",
                  "at %s, up to %.0f%% of a request's time in %s was inferlap's own lateness in "
                  "starting it. The latencies include that.",
                  name_points(arena, &late), 100 * worst_share, variant->name);
    if (capped.count)
        ilap_warn(result, "client_limited",
                  "at %s, all %.0f connections to %s were in use, so requests waited in inferlap. "
                  "--streams allows more.",
                  name_points(arena, &capped), throughput->streams, variant->name);
}

static void warn_of_failures(ilap_result *result, const ilap_variant_result *variant) {
    ilap_arena *arena = result->arena;
    ilap_failures all = {0};
    ilap_strings causes = {0};
    double succeeded = 0;
    ILAP_EACH (point, &ilap_throughput_of(variant)->points) {
        succeeded += point->succeeded;
        ILAP_EACH (failure, &point->failures)
            ilap_add_failures(arena, &all, failure->cause, failure->count);
    }
    const size_t *order = ILAP_RANK(arena, &all, count);
    for (size_t i = 0; i < ILAP_MIN(all.count, MOST_NAMED_CAUSES); i++)
        ILAP_PUSH(
            arena, &causes,
            ilap_format(arena, "%s (%.0f)", all.items[order[i]].cause, all.items[order[i]].count));
    if (all.count)
        ilap_warn(result, "failed_requests",
                  "%.0f of %.0f requests to %s failed, and are in no latency: %s%s.",
                  ilap_count_failures(&all), succeeded + ilap_count_failures(&all), variant->name,
                  ilap_join(arena, &causes, "; "),
                  all.count > MOST_NAMED_CAUSES ? "; and more, in --json" : "");
}

/* A server that leaks or heats up has no one figure. Clients that wait for each reply build no
 * queue, so only their times show it plainly. */
static void warn_of_trend(ilap_result *result, const ilap_variant_result *variant) {
    enum { ENDS = 2, TIMES_SLOWER = 2 };
    ILAP_EACH (point, &ilap_throughput_of(variant)->points) {
        ilap_numbers medians_ns = {0};
        ILAP_EACH (window, &point->windows)
            if (point->concurrency > 0 && window->samples_ns.count >= FEWEST_REQUESTS)
                ILAP_PUSH(result->arena, &medians_ns,
                          ilap_median(window->samples_ns.items, window->samples_ns.count));
        if (medians_ns.count < 2 * (size_t)ENDS) continue;
        const double *first = medians_ns.items, *last = first + medians_ns.count - ENDS;
        if (fmin(last[0], last[1]) <= fmax(first[0], first[1]) || last[1] < TIMES_SLOWER * first[0])
            continue;
        ilap_warn(result, "slows_down",
                  "%s got slower during the run: with %s, its median went from %s to %s. Its "
                  "figures are of the whole run, and may not last.",
                  variant->name, ilap_name_point(result->arena, point),
                  ilap_format_duration(result->arena, first[0]),
                  ilap_format_duration(result->arena, last[1]));
        return;
    }
}

/* A search has few requests at the rates that it only passed through. */
static bool is_search(const ilap_throughput *throughput) {
    return throughput->limits.count && ilap_saturating_point(throughput);
}

static void warn_of_few(ilap_result *result, const ilap_variant_result *variant) {
    const ilap_throughput *throughput = ilap_throughput_of(variant);
    ilap_strings few = {0};
    ILAP_EACH (point, &throughput->points)
        if (point->succeeded + ilap_count_failures(&point->failures) < FEWEST_REQUESTS)
            ILAP_PUSH(result->arena, &few, ilap_name_point(result->arena, point));
    if (few.count && !is_search(throughput))
        ilap_warn(result, "too_few_calls",
                  "%s met fewer than %d requests at %s, so its figures there are mostly chance. "
                  "Raise --time.",
                  variant->name, FEWEST_REQUESTS, name_points(result->arena, &few));
}

static void warn_of_missing(ilap_result *result, const ilap_variant_result *variant,
                            const ilap_asked *asked) {
    const ilap_throughput *throughput = ilap_throughput_of(variant);
    ILAP_EACH (measure, &asked->measures) {
        ilap_strings lacking = {0};
        bool any_has_it = false, any_kept_up = false;
        ILAP_EACH (point, &throughput->points) {
            bool has_it = ilap_find_figure(&point->measures, measure->name);
            any_has_it |= has_it;
            any_kept_up |= !point->overloaded && point->succeeded > 0;
            if (!has_it && !point->overloaded &&
                point->succeeded < (double)ilap_values_needed(measure))
                ILAP_PUSH(result->arena, &lacking, ilap_name_point(result->arena, point));
        }
        if (!ilap_is_of_points(measure) || is_search(throughput)) continue;
        if (lacking.count && ilap_values_needed(measure) > 1)
            ilap_warn(result, "too_few_calls",
                      "%s needs %zu requests, and %s has fewer at %s. Raise --time.", measure->name,
                      ilap_values_needed(measure), variant->name,
                      name_points(result->arena, &lacking));
        else if (!any_has_it && any_kept_up)
            ilap_warn(result, "unused_setting", "%s does not have the measure %s.", variant->name,
                      measure->name);
    }
}

/* A variant that failed keeps the figures of what it had served, and is held against nothing. */
static ilap_load_pair pair_of(const ilap_subjects *subjects, ilap_variant_result *variant) {
    ILAP_EACH (subject, subjects)
        if (subject->variant == variant)
            return (ilap_load_pair){*subject, ilap_throughput_of(variant),
                                    subject->baseline ? ilap_throughput_of(subject->baseline)
                                                      : NULL};
    return (ilap_load_pair){{variant, .own_level = ILAP_CONFIDENCE}, ilap_throughput_of(variant)};
}

static void take_limits(ilap_result *result, ilap_throughput *throughput, const ilap_asked *asked) {
    ilap_throughput taken = {0};
    ILAP_EACH (limit, &asked->limits)
        if (ilap_is_service_limit(limit))
            ILAP_PUSH(result->arena, &taken.limits,
                      {limit->measure.name, limit->text, limit->bound});
    if (taken.limits.count) throughput->limits = taken.limits;
}

void ilap_answer_under_load(ilap_result *result, const ilap_asked *asked) {
    ilap_arena scratch = {0};
    ilap_subjects subjects = ilap_list_subjects(&scratch, result);
    ILAP_EACH (variant, &result->variants) {
        ilap_throughput *throughput = ilap_throughput_of(variant);
        take_limits(result, throughput, asked);
        ILAP_EACH (point, &throughput->points)
            if (point->windows.count) settle_point(result->arena, throughput, point);
    }
    ILAP_EACH (variant, &result->variants) {
        ilap_load_pair pair = pair_of(&subjects, variant);
        add_figures(result, &pair, asked);
        add_capacity(result, &pair);
        warn_of_failures(result, variant);
        warn_of_client(result, variant);
        if (!ilap_variant_is_ok(variant)) continue;
        warn_of_few(result, variant);
        warn_of_trend(result, variant);
        warn_of_missing(result, variant, asked);
        ilap_check_under_load(result, &pair, &pair.own->capacity_per_s, asked);
    }
    ilap_note_unchecked_limits(result, asked);
    ilap_arena_free(&scratch);
}
