#include "experiments/throughput/view.h"

#include <math.h>

#include "core/base/text.h"
#include "experiments/throughput/capacity.h"
#include "experiments/throughput/evidence.h"
#include "experiments/throughput/fields.h"
#include "experiments/throughput/plots.h"
#include "experiments/throughput/tables.h"
#include "render/text/measures.h"
#include "render/text/phrases.h"
#include "render/text/summary.h"

static const char *phrase_limits(ilap_arena *arena, const ilap_throughput *throughput) {
    const char *limits = ilap_name_limits(arena, throughput);
    return limits ? limits : ilap_format(arena, "errors=%g%%", 100 * ILAP_USUAL_ERRORS);
}

static const char *phrase_value(ilap_arena *arena, const ilap_figure *figure) {
    return ilap_phrase_figure(arena, (ilap_estimate){figure->estimate.value, NAN, NAN},
                              figure->unit);
}

/* Where a request is more than one item. */
static void say_items(ilap_page *page, const ilap_load_point *point, double requests_per_s) {
    const ilap_figure *items = ilap_find_figure(&point->measures, "items_per_second"),
                      *requests = ilap_find_figure(&point->measures, "requests_per_second");
    double each = items && requests ? items->estimate.value / requests->estimate.value : 1;
    if (fabs(each - 1) > 1e-6)
        ilap_say(
            page, ILAP_PLAIN, " (%s items)",
            ilap_phrase_rate(page->text.arena, (ilap_estimate){each * requests_per_s, NAN, NAN}));
}

/* Where we could not send more, or the highest rate that was tried still held. */
static bool may_serve_more(const ilap_throughput *throughput) {
    double highest_per_s = 0;
    ILAP_EACH (point, &throughput->points) {
        if (point->client_limited && (point->saturates || ilap_is_client_busy(point))) return true;
        highest_per_s = fmax(highest_per_s, point->rate_per_s);
    }
    return throughput->capacity_per_s.estimate.value == highest_per_s;
}

static void say_capacity(ilap_page *page, const ilap_throughput *throughput) {
    ilap_arena *arena = page->text.arena;
    const ilap_load_point *saturation = ilap_saturating_point(throughput);
    ilap_estimate capacity = throughput->capacity_per_s.estimate;
    if (capacity.value == 0) {
        ilap_say(page, ILAP_BAD, "holds %s at no rate that was tried",
                 phrase_limits(arena, throughput));
        ilap_say(page, ILAP_PLAIN, ", down to %s",
                 ilap_name_point(arena, throughput->points.items));
        if (throughput->points.items->failures.count)
            ilap_say(page, ILAP_PLAIN, ", where requests fail");
        return;
    }
    bool has_limits = throughput->limits.count || ilap_fails_often(throughput);
    if (has_limits)
        ilap_say(page, ILAP_PLAIN, "holds %s up to ", phrase_limits(arena, throughput));
    else
        ilap_say(page, ILAP_PLAIN,
                 may_serve_more(throughput) ? "serves at least " : "saturates at ");
    ilap_say(page, ILAP_BOLD, "%s requests a second", ilap_phrase_rate(arena, capacity));
    say_items(page, saturation, capacity.value);
    if (has_limits && may_serve_more(throughput)) ilap_say(page, ILAP_PLAIN, ", and perhaps more");
    if (throughput->limits.count && !ilap_has_interval(capacity))
        ilap_say(page, ILAP_CAUTION, ", as far as so few requests show");
}

static void say_point(ilap_page *page, const ilap_load_point *point) {
    ilap_arena *arena = page->text.arena;
    const ilap_figure *mean = ilap_find_figure(&point->measures, "mean"),
                      *tail = ilap_find_figure(&point->measures, "p99"),
                      *rate = ilap_find_figure(&point->measures, "requests_per_second"),
                      *errors = ilap_find_figure(&point->measures, "errors");
    if (point->concurrency > 0 && rate) {
        ilap_say(page, ILAP_PLAIN, "serves %s", point->client_limited ? "at least " : "");
        ilap_say(page, ILAP_BOLD, "%s requests a second", ilap_phrase_rate(arena, rate->estimate));
        say_items(page, point, rate->estimate.value);
        ilap_say(page, ILAP_PLAIN, " with %s", ilap_name_point(arena, point));
    } else {
        ilap_say(page, ILAP_PLAIN, "at %s answers", ilap_name_point(arena, point));
    }
    if (mean) {
        ilap_say(page, ILAP_PLAIN, "%s in ", point->concurrency > 0 ? "," : "");
        ilap_say(page, point->concurrency > 0 ? ILAP_PLAIN : ILAP_BOLD, "%s on average",
                 phrase_value(arena, mean));
    }
    if (tail) ilap_say(page, ILAP_PLAIN, ", and 99%% within %s", phrase_value(arena, tail));
    if (errors && errors->estimate.value > 0)
        ilap_say(page, ILAP_BAD, ", but %s fail", phrase_value(arena, errors));
}

/* The point that completes the most and keeps up, and the first that does not. */
static void say_given_points(ilap_page *page, const ilap_throughput *throughput) {
    const ilap_load_point *best = NULL, *overloaded = NULL;
    double best_per_s = 0;
    ILAP_EACH (point, &throughput->points) {
        const ilap_figure *rate = ilap_find_figure(&point->measures, "requests_per_second");
        if (point->overloaded && !overloaded) overloaded = point;
        if (!point->overloaded && point->succeeded > 0 && rate &&
            rate->estimate.value >= best_per_s)
            best = point, best_per_s = rate->estimate.value;
    }
    if (best) say_point(page, best);
    if (!best && !overloaded) ilap_say(page, ILAP_CAUTION, "served no request in the time");
    if (!overloaded) return;
    const ilap_figure *rate = ilap_find_figure(&overloaded->measures, "requests_per_second");
    ilap_say(page, ILAP_PLAIN, "%s", best ? ". It " : "");
    ilap_say(page, ILAP_BAD,
             overloaded->client_limited ? "could not be sent %s" : "is overloaded at %s",
             ilap_name_point(page->text.arena, overloaded));
    if (rate)
        ilap_say(page, ILAP_PLAIN, ", and completes %s a second",
                 phrase_value(page->text.arena, rate));
}

static void say_change(ilap_page *page, const ilap_variant_result *variant) {
    static const char *const words[] = {[ILAP_UNCLEAR] = "no sure difference",
                                        [ILAP_SAME] = "the same",
                                        [ILAP_FASTER] = "more",
                                        [ILAP_SLOWER] = "less"};
    const ilap_figure_change *change = &ilap_throughput_of(variant)->capacity_per_s.change;
    if (change->baseline) {
        ilap_say(page, ILAP_PLAIN, "  That is %s times the capacity of %s: ",
                 ilap_phrase_speedup(page->text.arena, change->ratio), change->baseline);
        ilap_say(page, ilap_style_of_verdict(change->verdict), "%s", words[change->verdict]);
    } else if (variant->output.against) {
        ilap_say(page, ILAP_PLAIN, "  It was checked against %s", variant->output.against);
    } else {
        return;
    }
    ilap_say_output(page, variant);
    ILAP_SAY_LINE(page, ILAP_PLAIN, ".");
}

static void say_summary(ilap_page *page, const ilap_result *result) {
    ILAP_EACH (variant, &result->variants) {
        const ilap_throughput *throughput = ilap_throughput_of(variant);
        if (!ilap_variant_is_ok(variant) || !throughput->points.count) continue;
        ilap_say(page, ILAP_PLAIN, "%s ", ilap_phrase_label(page->text.arena, variant));
        if (isnan(throughput->capacity_per_s.estimate.value) || !ilap_saturating_point(throughput))
            say_given_points(page, throughput);
        else
            say_capacity(page, throughput);
        ILAP_SAY_LINE(page, ILAP_PLAIN, ".");
        say_change(page, variant);
    }
    ilap_say_doubts(page, result);
}

/* The limits of a search are what the capacity is within. */
static bool is_gate_of_capacity(const ilap_result *result) {
    ILAP_EACH (check, &result->gate.checks)
        if (!ilap_equal(check->detail, ILAP_UP_TO_CAPACITY)) return false;
    return result->gate.verdict == ILAP_GATE_PASS;
}

#define ESTIMATE(heading, path)                                                                    \
    heading "=" path ".value " heading "_low=" path ".low " heading "_high=" path ".high "

const ilap_view ilap_throughput_view = {
    .title = "Throughput",
    .tables = ilap_say_points,
    .csv = {"variants",
            ILAP_VARIANT_COLUMNS
            "streams=throughput.streams " ESTIMATE("capacity_per_s", "throughput.capacity_per_s")
                ESTIMATE("capacity_change", "throughput.capacity_per_s.change") "error",
            "throughput.points",
            "rate_per_s concurrency overloaded client_limited succeeded " ESTIMATE(
                "requests_per_second", "measures.requests_per_second") ESTIMATE("errors",
                                                                                "measures.errors")
                ESTIMATE("median_ns", "measures.median") ESTIMATE("mean_ns", "measures.mean")
                    ESTIMATE("p90_ns", "measures.p90") ESTIMATE(
                        "p99_ns",
                        "measures.p99") "queue_ns=measures.queue.value late_ns=measures.late.value "
                                        "in_flight=measures.in_flight.value "
                                        "items_per_second=measures.items_per_second.value "
                                        "tokens_per_second=measures.tokens_per_second.value "
                                        "first_token_ns=measures.first_token.value "
                                        "token_ns=measures.token.value"},
    .summary = say_summary,
    .summary_tells_gate = is_gate_of_capacity,
    .plots = ilap_plot_under_load,
    .speedup_title = "Speedup of a call alone",
    .without_histogram = true,
    .without_calls_over_time = true};
