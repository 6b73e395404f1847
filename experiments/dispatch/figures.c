#include "experiments/dispatch/figures.h"

#include <math.h>
#include <stdint.h>

#include "core/stats/line.h"
#include "core/stats/summary.h"
#include "measures/estimators.h"
#include "measures/samples.h"

#define F ILAP_FIELD

static const ilap_form point_form =
    ILAP_RECORD(ilap_dispatch_point, "dispatch_point", NULL,
                F(ilap_dispatch_point, steps, &ilap_amount, ILAP_REQUIRED),
                F(ilap_dispatch_point, nodes, &ilap_amount, ILAP_REQUIRED),
                F(ilap_dispatch_point, latency_ns, &ilap_times_form, ILAP_REQUIRED),
                F(ilap_dispatch_point, submit_ns, &ilap_times_form),
                F(ilap_dispatch_point, wait_ns, &ilap_times_form),
                F(ilap_dispatch_point, fitted_ns, &ilap_real));

static const ilap_form dispatch_form = ILAP_RECORD(
    ilap_dispatch, "dispatch", NULL,
    F(ilap_dispatch, points, ILAP_LIST_OF(&point_form), ILAP_REQUIRED),
    F(ilap_dispatch, per_node_ns, &ilap_estimate_form),
    F(ilap_dispatch, per_graph_ns, &ilap_estimate_form), F(ilap_dispatch, fits, &ilap_yes_or_no));

const ilap_form ilap_dispatch_fields = ILAP_ONLY_FIELD("dispatch", ilap_dispatch, &dispatch_form);

/* A length this far from the line, and surely so, means that the line does not fit. So does one
 * three times as far, however noisy. */
#define WORST_FIT 0.10

typedef struct {
    double steps;
    ilap_numbers samples_ns, submits_ns;
    ilap_series series;
    ilap_numbers units_ns; /* one time for each launch, or for each round of a lone launch */
} point;
typedef ILAP_LIST(point) points;

static void add_blocks(ilap_arena *arena, point *p, const ilap_blocks *blocks,
                       ilap_numbers *medians) {
    ILAP_EACH (block, blocks) {
        if (block->steps != p->steps || !block->samples_ns.count) continue;
        ilap_add_numbers(arena, &p->samples_ns, &block->samples_ns);
        ilap_add_numbers(arena, &p->submits_ns, &block->submit_ns);
        ILAP_PUSH(arena, medians, ilap_median_of(&block->samples_ns));
    }
}

static point read_point(ilap_arena *arena, const ilap_variant_result *variant, double steps) {
    point p = {.steps = steps};
    ILAP_EACH (launch, &variant->launches) {
        ilap_numbers medians = {0};
        add_blocks(arena, &p, &launch->blocks, &medians);
        add_blocks(arena, &p, &launch->other_blocks, &medians);
        ILAP_PUSH(arena, &p.series, medians);
    }
    p.units_ns = ilap_log_latencies(arena, &p.series);
    ILAP_EACH (unit, &p.units_ns) *unit = exp(*unit);
    return p;
}

static ilap_dispatch_point describe_point(ilap_arena *arena, point *p) {
    ilap_numbers waits_ns = {0};
    for (size_t i = 0; i < ILAP_MIN(p->submits_ns.count, p->samples_ns.count); i++)
        ILAP_PUSH(arena, &waits_ns, p->samples_ns.items[i] - p->submits_ns.items[i]);
    return (ilap_dispatch_point){
        p->steps,
        2 * p->steps + 1,
        ilap_describe_times(&p->samples_ns, ilap_series_latency(&p->series, ILAP_CONFIDENCE)),
        ilap_describe_times(&p->submits_ns, ILAP_NO_ESTIMATE),
        ilap_describe_times(&waits_ns, ILAP_NO_ESTIMATE),
        NAN};
}

/* No cost is below 0. An interval that reaches there keeps half of its width, so that a cost too
 * small to see still has a bound. */
static ilap_estimate cost_of(const double *units_ns, size_t count, double value_ns) {
    ilap_estimate cost =
        ilap_with_value(ilap_mean_estimate(units_ns, count, ILAP_CONFIDENCE), value_ns);
    if (!(cost.low < 0)) return cost;
    return (ilap_estimate){value_ns, 0, fmax(cost.high, (cost.high - cost.low) / 2)};
}

/* The line goes through the medians that are shown, which a few slow launches do not move. Its
 * intervals are over one line for each launch. */
static void add_fit(ilap_arena *arena, ilap_dispatch *dispatch, const points *all) {
    size_t count = all->count, units = SIZE_MAX;
    ILAP_EACH (p, all) units = ILAP_MIN(units, p->units_ns.count);
    double *nodes = ILAP_NEW(arena, double, count), *times_ns = ILAP_NEW(arena, double, count);
    double *slopes = ILAP_NEW(arena, double, units), *intercepts = ILAP_NEW(arena, double, units),
           *misses = ILAP_NEW(arena, double, units *count);
    double *typical_ns = ILAP_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++) {
        nodes[i] = dispatch->points.items[i].nodes;
        typical_ns[i] = ilap_mean(all->items[i].units_ns.items, units);
    }
    for (size_t unit = 0; unit < units; unit++) {
        for (size_t i = 0; i < count; i++) times_ns[i] = all->items[i].units_ns.items[unit];
        ilap_line line = ilap_fit_line(nodes, times_ns, typical_ns, count);
        slopes[unit] = line.slope;
        intercepts[unit] = line.intercept;
        line = ilap_fit_costs(nodes, times_ns, typical_ns, count);
        for (size_t i = 0; i < count; i++)
            misses[i * units + unit] =
                (times_ns[i] - line.intercept - line.slope * nodes[i]) / typical_ns[i];
    }
    for (size_t i = 0; i < count; i++)
        times_ns[i] = dispatch->points.items[i].latency_ns.median.value;
    ilap_line line = ilap_fit_costs(nodes, times_ns, times_ns, count);
    dispatch->per_node_ns = cost_of(slopes, units, line.slope);
    dispatch->per_graph_ns = cost_of(intercepts, units, line.intercept);
    bool fits = true;
    for (size_t i = 0; i < count; i++) {
        ilap_estimate miss = ilap_mean_estimate(misses + i * units, units, ILAP_CONFIDENCE);
        double fitted_ns = dispatch->points.items[i].fitted_ns =
            line.intercept + line.slope * nodes[i];
        fits &= fabs(miss.value) <= WORST_FIT || (miss.low < 0 && miss.high > 0);
        fits &= fabs(fitted_ns / times_ns[i] - 1) <= 3 * WORST_FIT;
    }
    if (count > 2) dispatch->fits = fits ? ILAP_YES : ILAP_NO;
}

static void add_dispatch(ilap_result *result, const ilap_variant_result *variant) {
    ilap_arena arena = {0};
    ilap_numbers lengths = {0};
    ILAP_PUSH(&arena, &lengths, ilap_timed_steps(variant));
    ILAP_EACH (block, &variant->launches.items[0].other_blocks)
        ILAP_PUSH(&arena, &lengths, block->steps);
    ilap_sort(lengths.items, lengths.count);
    ilap_dispatch *dispatch = ilap_dispatch_of(variant);
    points all = {0};
    ILAP_EACH (steps, &lengths)
        if (steps == lengths.items || *steps != steps[-1])
            ILAP_PUSH(&arena, &all, read_point(&arena, variant, *steps));
    ILAP_EACH (p, &all) ILAP_PUSH(result->arena, &dispatch->points, describe_point(&arena, p));
    if (all.count > 1) add_fit(&arena, dispatch, &all);
    if (dispatch->fits == ILAP_NO)
        ilap_warn(result, "poor_fit",
                  "a line does not fit %s: some length is over %.0f%% away from it, so a node has "
                  "no single cost. Read the points, or narrow --ops.",
                  variant->name, 100 * WORST_FIT);
    ilap_arena_free(&arena);
}

void ilap_add_dispatch_figures(ilap_result *result) {
    ILAP_EACH (variant, &result->variants)
        if (ilap_variant_is_ok(variant)) add_dispatch(result, variant);
}

ilap_points ilap_list_lengths(ilap_arena *arena, const ilap_variant_result *variant) {
    ilap_points lengths = {0};
    ILAP_EACH (p, &ilap_dispatch_of(variant)->points)
        ILAP_PUSH(arena, &lengths,
                  {p->steps, ilap_format(arena, "at %.0f steps", p->steps),
                   p->latency_ns.median.value, read_point(arena, variant, p->steps).series, NAN});
    return lengths;
}
