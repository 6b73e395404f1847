#include "measures/gate.h"

#include <math.h>

#include "core/base/text.h"
#include "measures/requests.h"
#include "measures/sensed.h"
#include "result/fields.h"
#include "result/read.h"

ilap_gate_check ilap_begin_check(const char *name, const char *measure, ilap_gate_verdict verdict) {
    ilap_gate_check check;
    ilap_clear(&ilap_gate_check_form, &check);
    check.name = name;
    check.measure = measure;
    check.verdict = verdict;
    return check;
}

ilap_estimate ilap_with_spread(ilap_estimate estimate, double launches) {
    double spread = launches > 1 ? 1 : 1 + ILAP_LAUNCH_SPREAD;
    return (ilap_estimate){estimate.value, estimate.low / spread, estimate.high * spread};
}

static ilap_gate_verdict judge(ilap_estimate figure, double most) {
    return figure.low > most     ? ILAP_GATE_FAIL
           : figure.high <= most ? ILAP_GATE_PASS
                                 : ILAP_GATE_UNDECIDED;
}

ilap_gate_verdict ilap_judge_limit(const ilap_limit *limit, ilap_estimate figure) {
    /* No count of requests can rule out every failure, so a limit of 0 is on those that were made.
     */
    if (limit->bound == 0) return figure.value > 0 ? ILAP_GATE_FAIL : ILAP_GATE_PASS;
    return limit->measure.direction == ILAP_LESS_IS_BETTER
               ? judge(figure, limit->bound)
               : judge(ilap_invert(figure), 1 / limit->bound);
}

/* With a `doubt`, a figure can break a limit and never clear it. */
static void apply_doubt(ilap_gate_check *check, const char *doubt) {
    if (!doubt || check->verdict != ILAP_GATE_PASS) return;
    check->verdict = ILAP_GATE_UNDECIDED;
    check->detail = doubt;
}

#define DIFFERENT_WORK "the two did different work"

/* Either may be NULL. */
static const char *doubt_of_times(const ilap_variant_result *variant,
                                  const ilap_variant_result *baseline) {
    if (variant && variant->doubt) return "its time may mislead";
    return baseline && baseline->doubt ? "its baseline's time may mislead" : NULL;
}

/* Either may be NULL. */
static bool has_skewed_requests(const ilap_variant_result *variant,
                                const ilap_variant_result *baseline) {
    return (variant && ilap_is_skewed(&variant->requests)) ||
           (baseline && ilap_is_skewed(&baseline->requests));
}

static bool is_on_median(const ilap_limit *limit) {
    return ilap_equal(limit->measure.name, "median") || ilap_equal(limit->measure.name, "p50");
}

ilap_gate_check ilap_check_limit(const ilap_subject *subject, const ilap_limit *limit) {
    const ilap_measure *measure = &limit->measure;
    ilap_figure figure = ilap_take_figure(subject, measure);
    bool is_relative = limit->kind == ILAP_RELATIVE;
    double launches = is_relative
                          ? figure.change.launches
                          : (double)ilap_evidence_of(subject->own, measure->observed)->launches;
    ilap_gate_check check = ilap_begin_check(NULL, measure->name, ILAP_GATE_UNCHECKED);
    check.limit = limit->text;
    check.bound = limit->bound;
    check.unit = is_relative ? "ratio" : figure.unit;
    check.baseline = is_relative ? figure.change.baseline : NULL;
    check.figure = ilap_with_spread(is_relative ? figure.change.ratio : figure.estimate, launches);
    if (isnan(check.figure.value)) return check;
    check.one_launch = launches == 1;
    check.verdict = ilap_judge_limit(limit, check.figure);
    if (is_relative && subject->different_work) apply_doubt(&check, DIFFERENT_WORK);
    apply_doubt(&check, ilap_doubt_of_sensor(subject->variant, measure));
    if (is_relative) apply_doubt(&check, ilap_doubt_of_sensor(subject->baseline, measure));
    if (is_relative && ilap_covers_other_parts(subject, measure)) {
        check.verdict = ILAP_GATE_UNDECIDED;
        check.detail = "the two runs' counters covered different parts";
    }
    if (measure->unit != ILAP_BYTES)
        apply_doubt(&check,
                    doubt_of_times(subject->variant, is_relative ? subject->baseline : NULL));
    if (measure->observed < ILAP_LOADS && !is_on_median(limit) &&
        has_skewed_requests(subject->variant, is_relative ? subject->baseline : NULL))
        apply_doubt(&check, "the requests that were timed are not like the whole set");
    /* Only its bound means anything. */
    if (ilap_count_values(subject, measure) < ilap_values_needed(measure) &&
        !ilap_has_interval(check.figure))
        check.figure.value = NAN;
    return check;
}

/* A result holds its outputs' hashes and not their values, so two can only be shown to be equal. */
static void check_saved_outputs(const ilap_subject *subject, ilap_gate_check *check) {
    const ilap_variant_result *own = subject->variant, *theirs = subject->baseline;
    if (!theirs || !own->outputs.count || !theirs->outputs.count || !own->outputs.items->sha256 ||
        !theirs->outputs.items->sha256)
        return;
    bool same = own->outputs.count == theirs->outputs.count;
    for (size_t i = 0; same && i < own->outputs.count; i++)
        same = ilap_equal(own->outputs.items[i].sha256, theirs->outputs.items[i].sha256);
    bool is_whole = !own->has_unread_outputs && !theirs->has_unread_outputs &&
                    !own->drift.against && !theirs->drift.against && !(own->requests.count > 1);
    check->baseline = subject->baseline_name;
    check->verdict = same && is_whole ? ILAP_GATE_PASS : ILAP_GATE_UNDECIDED;
    check->detail = !same      ? "not identical; only one run of both can tell how near"
                    : is_whole ? "identical"
                               : "identical only in part";
}

static bool drifts_beyond(const ilap_variant_result *variant, ilap_likeness likeness) {
    return variant && variant->drift.against && variant->drift.verdict > likeness;
}

ilap_gate_check ilap_check_output_limit(const ilap_subject *subject, const ilap_limit *limit) {
    const ilap_variant_result *variant = subject->variant;
    const ilap_output_check *output =
        subject->paired && subject->baseline ? &variant->output : &variant->expect;
    ilap_gate_check check = ilap_begin_check(NULL, "output", ILAP_GATE_UNCHECKED);
    check.limit = limit->text;
    if (!subject->paired) check_saved_outputs(subject, &check);
    if (!output->against || check.verdict == ILAP_GATE_PASS) return check;
    bool is_partial = output->verdict == ILAP_UNCHECKED || output->unchecked.count ||
                      (subject->baseline &&
                       (variant->has_unread_outputs || subject->baseline->has_unread_outputs));
    bool is_worse = output->verdict != ILAP_UNCHECKED && output->verdict > limit->likeness;
    check.baseline = output->against;
    check.verdict = is_worse ? ILAP_GATE_FAIL : is_partial ? ILAP_GATE_UNDECIDED : ILAP_GATE_PASS;
    check.detail = is_partial && !is_worse ? "some outputs could not be checked"
                                           : ilap_likeness_names[output->verdict];
    if (output == &variant->expect && !is_worse && drifts_beyond(variant, limit->likeness)) {
        check.verdict = ILAP_GATE_FAIL;
        check.detail = "only its first call is as expected";
    }
    if (drifts_beyond(variant, limit->likeness) ||
        drifts_beyond(subject->baseline, limit->likeness))
        apply_doubt(&check, "outputs drift, so only the first calls could be compared");
    if (output->requests < variant->requests.count)
        apply_doubt(&check, "only some requests were compared; raise --time, or give fewer");
    if (output->verdict == ILAP_UNCHECKED && output->compared == 0) {
        check.verdict = ILAP_GATE_UNCHECKED;
        check.detail = "its outputs cannot be read";
    }
    return check;
}

void ilap_add_check(ilap_result *result, ilap_gate_check check) {
    static const int gravity[] = {[ILAP_GATE_PASS] = 0,
                                  [ILAP_GATE_UNDECIDED] = 1,
                                  [ILAP_GATE_UNCHECKED] = 2,
                                  [ILAP_GATE_FAIL] = 3};
    ilap_gate *gate = &result->gate;
    ILAP_PUSH(result->arena, &gate->checks, check);
    if (gravity[check.verdict] > gravity[gate->verdict]) gate->verdict = check.verdict;
}

/* `speedup` is absent for what could not be compared. With no `limit`, it is for --fail-slower. */
static void add_speedup_check(ilap_result *result, const char *name, const char *measure,
                              const ilap_speedup *speedup, const ilap_limit *limit,
                              const char *doubt) {
    ilap_estimate slowdown = ilap_with_spread(ilap_invert(speedup->ratio), speedup->launches);
    double bound = limit ? limit->bound : 1 + result->gate.limit_percent / 100;
    ilap_gate_check check = ilap_begin_check(name, measure, judge(slowdown, bound));
    if (!ilap_has_interval(slowdown)) slowdown.low = slowdown.high = NAN;
    check.one_launch = speedup->baseline && !(speedup->launches > 1);
    *(limit ? &check.figure : &check.slowdown) = slowdown;
    if (limit) {
        check.limit = limit->text;
        check.bound = bound;
        check.unit = "ratio";
        check.baseline = speedup->baseline;
    }
    apply_doubt(&check, doubt);
    ilap_add_check(result, check);
}

static const char *doubt_of_variant(ilap_result *result, const ilap_variant_result *variant) {
    return doubt_of_times(variant, ilap_find_baseline(result, variant));
}

static void add_amount_check(ilap_result *result, const char *name, const char *measure,
                             const ilap_series *series, const ilap_limit *limit) {
    ilap_estimate figure = ilap_with_spread(
        ilap_series_latency(series, ilap_level_in(result, ILAP_CONFIDENCE)), (double)series->count);
    ilap_gate_check check = ilap_begin_check(name, measure, judge(figure, limit->bound));
    check.limit = limit->text;
    check.bound = limit->bound;
    check.unit = ilap_unit_names[limit->measure.unit];
    check.figure = figure;
    check.one_launch = series->count == 1;
    ilap_add_check(result, check);
}

/* An experiment's points, such as the time after each pause, are medians too. */
static void check_points(ilap_result *result, const ilap_variant_result *variant,
                         const ilap_limit *limit) {
    ilap_points points = ilap_points_of(result->arena, result, variant);
    ILAP_EACH (point, &points) {
        const char *measure = ilap_format(result->arena, "latency %s", point->name);
        if (limit && limit->kind == ILAP_ABSOLUTE) {
            /* The latency's own row stands for the point at 0. */
            if (point->at != 0)
                add_amount_check(result, variant->name, measure, &point->series, limit);
        } else if (point->speedup && point->speedup->baseline) {
            add_speedup_check(result, variant->name, measure, point->speedup, limit,
                              doubt_of_variant(result, variant));
        }
    }
}

static void add_unchecked(ilap_result *result, ilap_gate_check check, const char *detail) {
    check.verdict = ILAP_GATE_UNCHECKED;
    if (!check.detail) check.detail = detail;
    ilap_add_check(result, check);
}

#define NO_PEER "there is nothing to compare it with"

/* A mean is too unsteady to have to clear the limit, so it is a check only where it fails. */
static void check_mean(ilap_result *result, const char *name, const ilap_figures *figures) {
    const ilap_figure *mean = ilap_find_figure(figures, "mean");
    if (!mean || !mean->change.baseline) return;
    ilap_gate_check check = ilap_begin_check(name, "mean", ILAP_GATE_FAIL);
    check.slowdown = ilap_with_spread(mean->change.ratio, mean->change.launches);
    check.one_launch = mean->change.launches == 1;
    if (check.slowdown.low > 1 + result->gate.limit_percent / 100) ilap_add_check(result, check);
}

static const char *doubt_of_row(const ilap_subjects *subjects, const ilap_comparison *row) {
    if (row->different_work) return DIFFERENT_WORK;
    ILAP_EACH (subject, subjects)
        if (ilap_equal(subject->variant->name, row->name))
            return doubt_of_times(subject->variant, subject->baseline);
    return NULL;
}

static void check_slowdowns(ilap_result *result, const ilap_subjects *subjects) {
    ILAP_EACH (variant, &result->variants) {
        ilap_speedup speedup = ilap_like_speedup(variant);
        if (speedup.baseline || !ilap_variant_is_ok(variant))
            add_speedup_check(result, variant->name, "latency", &speedup, NULL,
                              doubt_of_variant(result, variant));
        check_points(result, variant, NULL);
    }
    ILAP_EACH (row, &result->comparisons)
        if (row->status != ILAP_ADDED && !row->ungated)
            add_speedup_check(result, row->name, row->measure, &row->speedup, NULL,
                              doubt_of_row(subjects, row));
    ILAP_EACH (variant, &result->variants) check_mean(result, variant->name, &variant->measures);
    ILAP_EACH (row, &result->comparisons) check_mean(result, row->name, &row->measures);
    ILAP_EACH (subject, subjects)
        if (subject->is_alone)
            add_unchecked(result,
                          ilap_begin_check(subject->variant->name, "latency", ILAP_GATE_UNCHECKED),
                          NO_PEER);
}

/* A limit on the median holds all that --fail-slower does, and any limit misses what a diff could
 * not compare. */
static void check_other_rows(ilap_result *result, const ilap_subjects *subjects,
                             const ilap_limit *limit) {
    bool holds_points = is_on_median(limit);
    ILAP_EACH (variant, &result->variants)
        if (holds_points) check_points(result, variant, limit);
    ILAP_EACH (row, &result->comparisons) {
        bool is_point = !ilap_equal(row->measure, "latency");
        if (row->status == ILAP_ADDED || row->ungated) continue;
        if (is_point && holds_points && limit->kind == ILAP_RELATIVE)
            add_speedup_check(result, row->name, row->measure, &row->speedup, limit,
                              doubt_of_row(subjects, row));
        if (is_point || row->status == ILAP_COMPARED ||
            (row->status == ILAP_FAILED_BEFORE && limit->kind == ILAP_ABSOLUTE))
            continue;
        ilap_gate_check check =
            ilap_begin_check(row->name, limit->measure.name, ILAP_GATE_UNDECIDED);
        check.limit = limit->text;
        check.detail = "it could not be compared";
        ilap_add_check(result, check);
    }
}

/* Says so where a limit on the calls' times leaves an experiment's points out. */
static void note_points_left_out(ilap_result *result, const ilap_subject *subject,
                                 const ilap_limit *limit, ilap_gate_check *check) {
    bool is_of_calls = limit->measure.probability > 0 || ilap_equal(limit->measure.name, "mean");
    if (check->verdict != ILAP_GATE_PASS || !is_of_calls || is_on_median(limit) ||
        !ilap_points_of(result->arena, result, subject->variant).count)
        return;
    check->detail = result->kind->has_only_points ? "at one length only" : "of the warm calls only";
}

static void add_limit_checks(ilap_result *result, const ilap_subjects *subjects,
                             const ilap_limit *limit) {
    size_t before = result->gate.checks.count;
    ILAP_EACH (subject, subjects) {
        bool is_output = limit->kind == ILAP_OF_OUTPUT;
        ilap_gate_check check =
            (is_output ? ilap_check_output_limit : ilap_check_limit)(subject, limit);
        check.name = subject->variant->name;
        note_points_left_out(result, subject, limit, &check);
        /* A baseline has no change, and a prompt no later tokens: neither escapes a limit. */
        bool has_measure =
            is_output || !isnan(ilap_take_figure(subject, &limit->measure).estimate.value);
        if (check.verdict != ILAP_GATE_UNCHECKED)
            ilap_add_check(result, check);
        else if (!has_measure && limit->measure.sensor && !ilap_needs_tokens(&limit->measure))
            add_unchecked(result, check, "it was not measured");
        else if (has_measure && subject->is_alone)
            add_unchecked(result, check, NO_PEER);
        else if (has_measure && subject->baseline)
            add_unchecked(result, check,
                          is_output ? "there are no outputs to compare" : "its baseline has none");
    }
    check_other_rows(result, subjects, limit);
    if (result->gate.checks.count > before) return;
    ilap_gate_check check = ilap_begin_check("", limit->measure.name, ILAP_GATE_UNDECIDED);
    check.limit = limit->text;
    bool any_failed = subjects->count < result->variants.count;
    check.detail = any_failed ? "a variant failed" : "no variant has it";
    if (!any_failed) check.verdict = ILAP_GATE_UNCHECKED;
    ilap_add_check(result, check);
}

static void warn_of_newcomers(ilap_result *result, const ilap_asked *asked) {
    bool compares = !isnan(asked->fail_slower_percent);
    ILAP_EACH (limit, &asked->limits) compares |= limit->kind != ILAP_ABSOLUTE;
    ILAP_EACH (row, &result->comparisons)
        if (compares && row->status == ILAP_ADDED && ilap_equal(row->measure, "latency"))
            ilap_warn(result, "not_gated",
                      "%s is only in the new result, so the gate has nothing to compare it with.",
                      row->name);
}

void ilap_add_gate(ilap_result *result, const ilap_result_kind *kind, const ilap_subjects *subjects,
                   const ilap_asked *asked) {
    if (!ilap_has_gate(asked)) return;
    ilap_forget_saved(result, "gate");
    ilap_gate *gate = &result->gate;
    ilap_asked usual = ilap_usual_part(result->arena, asked, kind);
    asked = &usual;
    *gate = (ilap_gate){asked->fail_slower_percent, ILAP_GATE_PASS};
    if (!isnan(gate->limit_percent)) check_slowdowns(result, subjects);
    if (!isnan(gate->limit_percent) && !gate->checks.count)
        add_unchecked(result, ilap_begin_check("", "latency", ILAP_GATE_UNCHECKED),
                      "there is no comparison here");
    ILAP_EACH (limit, &asked->limits) add_limit_checks(result, subjects, limit);
    warn_of_newcomers(result, asked);
    if (subjects->count < result->variants.count && gate->verdict != ILAP_GATE_FAIL)
        gate->verdict = ILAP_GATE_UNDECIDED;
}
