#include "experiments/throughput/pair.h"

#include <math.h>

#include "core/base/text.h"
#include "experiments/throughput/capacity.h"
#include "experiments/throughput/evidence.h"
#include "measures/gate.h"

const ilap_load_point *ilap_counterpart_of(const ilap_load_pair *pair,
                                           const ilap_load_point *point) {
    if (!pair->theirs) return NULL;
    return point->saturates ? ilap_saturating_point(pair->theirs)
                            : ilap_find_point(pair->theirs, point->rate_per_s, point->concurrency);
}

ilap_subject ilap_subject_at(ilap_arena *arena, const ilap_load_pair *pair,
                             const ilap_load_point *point) {
    ilap_subject subject = pair->subject;
    const ilap_load_point *other = ilap_counterpart_of(pair, point);
    subject.own = ilap_observe_point(arena, pair->own, point);
    subject.theirs = other ? ilap_observe_point(arena, pair->theirs, other) : NULL;
    return subject;
}

ilap_limits ilap_saved_limits(ilap_arena *arena, const ilap_throughput *throughput) {
    ilap_limits limits = {0};
    ilap_error ignored;
    ILAP_EACH (saved, &throughput->limits) {
        ilap_limit limit = {ILAP_ABSOLUTE, .text = saved->limit, .bound = saved->bound};
        if (ilap_find_measure(arena, saved->measure, &limit.measure, &ignored) &&
            ilap_is_service_limit(&limit))
            ILAP_PUSH(arena, &limits, limit);
    }
    return limits;
}

static ilap_gate_check begin_limit_check(const ilap_limit *limit, ilap_gate_verdict verdict,
                                         const char *detail) {
    ilap_gate_check check = ilap_begin_check("", limit->measure.name, verdict);
    check.limit = limit->text;
    check.bound = limit->bound;
    check.detail = detail;
    return check;
}

static ilap_gate_check check_point(ilap_arena *arena, const ilap_load_pair *pair,
                                   const ilap_load_point *point, const ilap_limit *limit) {
    const ilap_load_point *other = ilap_counterpart_of(pair, point);
    bool is_of_wait =
             limit->measure.unit == ILAP_NANOSECONDS || limit->measure.observed == ILAP_IN_FLIGHT,
         baseline_is_overloaded = limit->kind == ILAP_RELATIVE && other && other->overloaded;
    if (is_of_wait && baseline_is_overloaded)
        return point->overloaded
                   ? begin_limit_check(limit, ILAP_GATE_UNDECIDED, "both are overloaded")
                   : begin_limit_check(limit, ILAP_GATE_PASS, "only its baseline is overloaded");
    if (is_of_wait && point->overloaded)
        return point->client_limited
                   ? begin_limit_check(limit, ILAP_GATE_UNDECIDED, "inferlap could not keep up")
                   : begin_limit_check(limit, ILAP_GATE_FAIL, "overloaded");
    ilap_limit own = *limit;
    own.measure = ilap_under_load(&limit->measure);
    ilap_subject subject = ilap_subject_at(arena, pair, point);
    ilap_gate_check check = ilap_check_limit(&subject, &own);
    if (check.verdict == ILAP_GATE_UNCHECKED && !(point->succeeded > 0))
        return begin_limit_check(limit, ILAP_GATE_UNDECIDED, "no request succeeded");
    if (check.verdict == ILAP_GATE_UNCHECKED && limit->kind == ILAP_RELATIVE && !other)
        return begin_limit_check(limit, ILAP_GATE_UNDECIDED,
                                 "its baseline was not measured at that load");
    return check;
}

static void add_point_check(ilap_result *result, const ilap_load_pair *pair,
                            const ilap_load_point *point, const ilap_limit *limit) {
    ilap_arena scratch = {0};
    ilap_gate_check check = check_point(&scratch, pair, point, limit);
    check.name = ilap_format(result->arena, "%s at %s", pair->subject.variant->name,
                             ilap_name_point(&scratch, point));
    if (check.verdict != ILAP_GATE_UNCHECKED) ilap_add_check(result, check);
    ilap_arena_free(&scratch);
}

/* Items or tokens in a request, at saturation; NaN if it has none. */
static double amount_per_request(const ilap_throughput *throughput, const ilap_measure *measure) {
    const ilap_load_point *point = throughput ? ilap_saturating_point(throughput) : NULL;
    double amount = 0, requests = 0;
    for (size_t i = 0; point && i < point->windows.count; i++) {
        amount +=
            ilap_quotient_in(&point->windows.items[i], ilap_under_load(measure).observed).amount;
        requests += point->windows.items[i].completed;
    }
    return amount > 0 ? amount / requests : NAN;
}

static void add_capacity_check(ilap_result *result, const ilap_load_pair *pair,
                               const ilap_figure *capacity, const ilap_limit *limit) {
    bool is_relative = limit->kind == ILAP_RELATIVE;
    double scale = amount_per_request(pair->own, &limit->measure) /
                   (is_relative ? amount_per_request(pair->theirs, &limit->measure) : 1);
    ilap_estimate figure = is_relative ? capacity->change.ratio : capacity->estimate;
    if (isnan(scale)) return;
    figure = (ilap_estimate){figure.value * scale, figure.low * scale, figure.high * scale};
    ilap_gate_check check =
        begin_limit_check(limit, ilap_judge_limit(limit, figure),
                          isnan(figure.value) ? "the capacities cannot be compared" : NULL);
    check.name = pair->subject.variant->name;
    check.figure = figure;
    check.unit = is_relative ? "ratio" : capacity->unit;
    check.baseline = is_relative ? pair->subject.baseline_name : NULL;
    if (is_relative && pair->subject.different_work && check.verdict == ILAP_GATE_PASS) {
        check.verdict = ILAP_GATE_UNDECIDED;
        check.detail = "the two did different work";
    }
    ilap_add_check(result, check);
}

/* A search holds its limits wherever it finds a capacity. Where it finds none, the lightest load
 * shows which is broken. */
static void check_service_limit(ilap_result *result, const ilap_load_pair *pair,
                                const ilap_figure *capacity, const ilap_limit *limit) {
    if (capacity->estimate.value == 0) {
        add_point_check(result, pair, pair->own->points.items, limit);
        return;
    }
    ilap_arena scratch = {0};
    bool has_figure = false;
    ILAP_EACH (point, &pair->own->points)
        has_figure = has_figure || ilap_evidence_of(ilap_observe_point(&scratch, pair->own, point),
                                                    limit->measure.observed)
                                       ->pool.sorted.count;
    ilap_arena_free(&scratch);
    bool is_bounded = ilap_has_interval(capacity->estimate);
    ilap_gate_check check = begin_limit_check(
        limit, is_bounded ? ILAP_GATE_PASS : ILAP_GATE_UNDECIDED,
        is_bounded ? ILAP_UP_TO_CAPACITY : "too few requests to be sure of any rate");
    check.name = pair->subject.variant->name;
    if (has_figure) ilap_add_check(result, check);
}

static void check_limit(ilap_result *result, const ilap_load_pair *pair,
                        const ilap_figure *capacity, const ilap_limit *limit) {
    if (limit->kind == ILAP_RELATIVE && !pair->theirs) return;
    if (!isnan(capacity->estimate.value) && ilap_is_a_rate(&limit->measure)) {
        add_capacity_check(result, pair, capacity, limit);
    } else if (!isnan(capacity->estimate.value) && ilap_is_service_limit(limit)) {
        check_service_limit(result, pair, capacity, limit);
    } else {
        bool chose_points = ilap_saturating_point(pair->own);
        ILAP_EACH (point, &pair->own->points)
            if (!chose_points || (!point->saturates && ilap_counterpart_of(pair, point)))
                add_point_check(result, pair, point, limit);
    }
}

/* --fail-slower holds the median at each point, or else the capacity. */
static ilap_limit limit_of_slowdown(ilap_arena *arena, double percent, bool has_capacity) {
    double bound = 1 + percent / 100;
    ilap_limit limit = {ILAP_RELATIVE, .bound = has_capacity ? 1 / bound : bound};
    limit.text = ilap_format(arena, "%+.3g%%", 100 * (limit.bound - 1));
    ilap_find_measure(arena, has_capacity ? "requests_per_second" : "median", &limit.measure,
                      &(ilap_error){0});
    return limit;
}

void ilap_check_under_load(ilap_result *result, const ilap_load_pair *pair,
                           const ilap_figure *capacity, const ilap_asked *asked) {
    bool limits_errors = false;
    ILAP_EACH (limit, &asked->limits) {
        if (limit->kind == ILAP_OF_OUTPUT || !ilap_is_of_points(&limit->measure)) continue;
        check_limit(result, pair, capacity, limit);
        limits_errors |= limit->measure.observed == ILAP_FAILURES;
    }
    if (!isnan(asked->fail_slower_percent)) {
        ilap_limit limit = limit_of_slowdown(result->arena, asked->fail_slower_percent,
                                             !isnan(capacity->estimate.value));
        check_limit(result, pair, capacity, &limit);
    }
    if (limits_errors || !ilap_has_gate(asked)) return;
    /* Refusing the hard requests must not be a way through the gate. */
    ilap_limit usual = {ILAP_ABSOLUTE,
                        .text = ilap_format(result->arena, "%g%%", 100 * ILAP_USUAL_ERRORS),
                        .bound = ILAP_USUAL_ERRORS};
    ilap_find_measure(result->arena, "errors", &usual.measure, &(ilap_error){0});
    ILAP_EACH (point, &pair->own->points) {
        bool is_gated = isnan(capacity->estimate.value) ||
                        (capacity->estimate.value == 0 && point == pair->own->points.items);
        if (is_gated && point->failures.count) add_point_check(result, pair, point, &usual);
    }
}

static bool has_check(const ilap_result *result, const ilap_limit *limit) {
    ILAP_EACH (check, &result->gate.checks)
        if (ilap_equal(check->measure, limit->measure.name) &&
            ilap_equal(check->limit, limit->text))
            return true;
    return false;
}

void ilap_note_unchecked_limits(ilap_result *result, const ilap_asked *asked) {
    bool any_failed = false;
    ILAP_EACH (variant, &result->variants) any_failed |= !ilap_variant_is_ok(variant);
    ilap_gate_verdict verdict = any_failed ? ILAP_GATE_UNDECIDED : ILAP_GATE_UNCHECKED;
    ILAP_EACH (limit, &asked->limits)
        if (limit->kind != ILAP_OF_OUTPUT && ilap_is_of_points(&limit->measure) &&
            !has_check(result, limit))
            ilap_add_check(result, begin_limit_check(limit, verdict,
                                                     any_failed ? "a variant failed"
                                                     : limit->kind == ILAP_RELATIVE
                                                         ? "there is nothing to compare at one load"
                                                         : "no variant has it"));
    if (isnan(asked->fail_slower_percent)) return;
    ilap_limit of_median = limit_of_slowdown(result->arena, asked->fail_slower_percent, false),
               of_capacity = limit_of_slowdown(result->arena, asked->fail_slower_percent, true);
    if (!has_check(result, &of_median) && !has_check(result, &of_capacity))
        ilap_add_check(result,
                       begin_limit_check(&of_median, verdict, "there is nothing to compare"));
}
