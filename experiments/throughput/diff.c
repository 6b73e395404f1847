#include "experiments/throughput/diff.h"

#include <math.h>

#include "core/base/text.h"
#include "experiments/throughput/capacity.h"
#include "experiments/throughput/evidence.h"
#include "experiments/throughput/pair.h"
#include "measures/gate.h"
#include "result/fields.h"

static void add_row(ilap_result *diff, const ilap_load_pair *pair, const char *measure,
                    const ilap_figure *figure) {
    const ilap_figure_change *change = &figure->change;
    if (!change->baseline || !pair->subject.baseline) return;
    ilap_comparison *row = ILAP_ADD(diff->arena, &diff->comparisons, &ilap_comparison_form);
    row->name = pair->subject.variant->name;
    row->old_name = pair->subject.baseline->name;
    row->measure = measure;
    row->status = ILAP_COMPARED;
    row->unit = figure->unit;
    row->old = change->from;
    row->new = figure->estimate.value;
    row->different_work = pair->subject.different_work;
    row->speedup = (ilap_speedup){
        "old", ilap_equal(figure->unit, "ns") ? ilap_invert(change->ratio) : change->ratio,
        change->verdict, change->level, change->launches};
}

/* Both are found again under the same limits: those of this command, or else the new result's. */
static ilap_figure compare_capacities(ilap_result *diff, const ilap_load_pair *pair,
                                      const ilap_asked *asked) {
    ilap_figure capacity;
    ilap_limits limits = {0};
    ilap_clear(&ilap_figure_form, &capacity);
    if (!ilap_saturating_point(pair->own)) return capacity;
    ILAP_EACH (limit, &asked->limits)
        if (ilap_is_service_limit(limit)) ILAP_PUSH(diff->arena, &limits, *limit);
    if (!limits.count) limits = ilap_saved_limits(diff->arena, pair->own);
    ilap_estimate own = capacity.estimate =
                      ilap_estimate_capacity(pair->own, &limits, ILAP_CONFIDENCE),
                  theirs = pair->theirs && ilap_saturating_point(pair->theirs)
                               ? ilap_estimate_capacity(pair->theirs, &limits, ILAP_CONFIDENCE)
                               : ILAP_NO_ESTIMATE;
    double value = own.value / theirs.value;
    /* Independent errors add as squares. */
    ilap_estimate ratio = {
        value, value * exp(-hypot(log(own.value / own.low), log(theirs.high / theirs.value))),
        value * exp(hypot(log(own.high / own.value), log(theirs.value / theirs.low)))};
    capacity.unit = ilap_unit_names[ILAP_PER_SECOND];
    if (isfinite(value))
        capacity.change = (ilap_figure_change){
            ratio,           "old", theirs.value, ilap_judge(ratio, pair->subject.margin),
            ILAP_CONFIDENCE, NAN};
    return capacity;
}

/* At a rate, what can change is the wait; and with a number of clients, the rate. */
static void compare_point(ilap_result *diff, const ilap_load_pair *pair,
                          const ilap_load_point *point, const ilap_asked *asked) {
    ilap_arena scratch = {0};
    ilap_subject subject = ilap_subject_at(&scratch, pair, point);
    const ilap_load_point *other = ilap_counterpart_of(pair, point);
    const char *load = ilap_name_point(&scratch, point);
    ilap_measure usual;
    ilap_find_measure(&scratch, point->concurrency > 0 ? "requests_per_second" : "mean", &usual,
                      &(ilap_error){0});
    for (size_t i = 0; other && i <= asked->measures.count; i++) {
        ilap_measure measure = ilap_under_load(i ? &asked->measures.items[i - 1] : &usual);
        if (!ilap_is_of_points(&measure) || (i && ilap_equal(measure.name, usual.name)) ||
            (measure.unit != ILAP_NANOSECONDS && !ilap_is_a_rate(&measure)) ||
            ilap_count_values(&subject, &measure) < ilap_values_needed(&measure))
            continue;
        ilap_figure figure = ilap_take_figure(&subject, &measure);
        add_row(diff, pair, ilap_format(diff->arena, "%s at %s", measure.name, load), &figure);
    }
    if (!other || other->overloaded != point->overloaded)
        ilap_warn(diff, "different_work", "%s at %s is %s.", pair->subject.variant->name, load,
                  !other              ? "only in the new result"
                  : point->overloaded ? "overloaded in the new result, and was not in the old"
                                      : "no longer overloaded");
    ilap_arena_free(&scratch);
}

static void compare_pair(ilap_result *diff, const ilap_load_pair *pair, const ilap_asked *asked) {
    ilap_figure capacity = compare_capacities(diff, pair, asked);
    add_row(diff, pair, "capacity", &capacity);
    ILAP_EACH (point, &pair->own->points)
        if (pair->theirs && !ilap_saturating_point(pair->own))
            compare_point(diff, pair, point, asked);
    ilap_check_under_load(diff, pair, &capacity, asked);
}

void ilap_compare_under_load(ilap_result *diff, const ilap_result *older, const ilap_result *newer,
                             const ilap_asked *asked) {
    for (size_t i = 0, count = diff->comparisons.count; i < count; i++) {
        ilap_comparison row = diff->comparisons.items[i];
        ilap_variant_result *after =
            row.status == ILAP_REMOVED ? NULL : ilap_find_variant(newer, row.name);
        const ilap_variant_result *before =
            row.status == ILAP_COMPARED ? ilap_find_variant(older, row.old_name) : NULL;
        if (!before && row.status != ILAP_ADDED && ilap_has_gate(asked)) {
            ilap_gate_check check = ilap_begin_check(row.name, "throughput", ILAP_GATE_UNDECIDED);
            check.limit = "as before";
            check.detail = "it could not be compared";
            ilap_add_check(diff, check);
        }
        if (!after || !ilap_variant_is_ok(after)) continue;
        ilap_subject subject = {
            after,
            before,
            .baseline_name = "old",
            .different_work = row.different_work,
            .own_level = ILAP_CONFIDENCE,
            .change_level = ilap_level_for_each(
                ILAP_CONFIDENCE, count * ILAP_MAX(ilap_throughput_of(after)->points.count, 1)),
            .margin = ilap_margin_of(diff)};
        compare_pair(diff,
                     &(ilap_load_pair){subject, ilap_throughput_of(after),
                                       before ? ilap_throughput_of(before) : NULL},
                     asked);
    }
    ilap_note_unchecked_limits(diff, asked);
}
