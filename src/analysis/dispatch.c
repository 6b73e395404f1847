#include "analysis/dispatch.h"

#include "analysis/figures.h"
#include "analysis/samples.h"
#include "result/json.h"
#include "stats/line.h"
#include "stats/summary.h"

#include <math.h>
#include <stdint.h>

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

static void add_block(ilap_arena *arena, point *p, const json_t *block, ilap_numbers *medians) {
    size_t before = p->samples_ns.count;
    if (ilap_get_number(block, "steps") != p->steps) return;
    ilap_read_numbers(arena, ilap_get(block, "samples_ns"), &p->samples_ns);
    ilap_read_numbers(arena, ilap_get(block, "submit_ns"), &p->submits_ns);
    if (p->samples_ns.count > before)
        ILAP_PUSH(arena, medians,
                  ilap_median(p->samples_ns.items + before, p->samples_ns.count - before));
}

static point read_point(ilap_arena *arena, const json_t *variant, double steps) {
    point p = {.steps = steps};
    ILAP_EACH_JSON (launch, ilap_get(variant, "launches")) {
        ilap_numbers medians = {0};
        ILAP_EACH_JSON (block, ilap_get(launch, "blocks")) add_block(arena, &p, block, &medians);
        ILAP_EACH_JSON (block, ilap_get(launch, "other_blocks"))
            add_block(arena, &p, block, &medians);
        ILAP_PUSH(arena, &p.series, medians);
    }
    p.units_ns = ilap_log_latencies(arena, &p.series);
    ILAP_EACH (unit, &p.units_ns) *unit = exp(*unit);
    return p;
}

static void add_point(ilap_arena *arena, json_t *dispatch, point *p) {
    json_t *entry = ilap_add_object(dispatch, "points");
    ilap_numbers waits_ns = {0};
    ilap_estimate none = {NAN, NAN, NAN};
    for (size_t i = 0; i < ILAP_MIN(p->submits_ns.count, p->samples_ns.count); i++)
        ILAP_PUSH(arena, &waits_ns, p->samples_ns.items[i] - p->submits_ns.items[i]);
    ilap_set_number(entry, "steps", p->steps);
    ilap_set_number(entry, "nodes", 2 * p->steps + 1);
    ilap_set(entry, "latency_ns",
             ilap_describe_times(&p->samples_ns, ilap_series_latency(&p->series, ILAP_CONFIDENCE)));
    ilap_set(entry, "submit_ns", ilap_describe_times(&p->submits_ns, none));
    ilap_set(entry, "wait_ns", ilap_describe_times(&waits_ns, none));
}

/* The line goes through the medians that are shown, which a few slow launches do not move. Its
 * intervals are over one line for each launch. */
static void add_fit(ilap_arena *arena, json_t *dispatch, const points *all) {
    size_t count = all->count, units = SIZE_MAX;
    ILAP_EACH (p, all) units = ILAP_MIN(units, p->units_ns.count);
    double *nodes = ILAP_NEW(arena, double, count), *times_ns = ILAP_NEW(arena, double, count);
    double *slopes = ILAP_NEW(arena, double, units), *intercepts = ILAP_NEW(arena, double, units),
           *misses = ILAP_NEW(arena, double, units *count);
    double *typical_ns = ILAP_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++) {
        nodes[i] = 2 * all->items[i].steps + 1;
        typical_ns[i] = ilap_mean(all->items[i].units_ns.items, units);
    }
    for (size_t unit = 0; unit < units; unit++) {
        for (size_t i = 0; i < count; i++) times_ns[i] = all->items[i].units_ns.items[unit];
        ilap_line line = ilap_fit_line(nodes, times_ns, typical_ns, count);
        slopes[unit] = line.slope;
        intercepts[unit] = line.intercept;
        for (size_t i = 0; i < count; i++)
            misses[i * units + unit] =
                (times_ns[i] - line.intercept - line.slope * nodes[i]) / typical_ns[i];
    }
    ILAP_EACH_JSON (entry, ilap_get(dispatch, "points"))
        times_ns[entry_index] = ilap_get_number(entry, "latency_ns.median");
    ilap_line line = ilap_fit_line(nodes, times_ns, times_ns, count);
    ilap_estimate slope =
                      ilap_around(ilap_mean_estimate(slopes, units, ILAP_CONFIDENCE), line.slope),
                  intercept = ilap_around(ilap_mean_estimate(intercepts, units, ILAP_CONFIDENCE),
                                          line.intercept);
    ilap_set_estimate(ilap_set(dispatch, "per_node_ns", json_object()), "value", slope);
    ilap_set_estimate(ilap_set(dispatch, "per_graph_ns", json_object()), "value", intercept);
    bool fits = true;
    ILAP_EACH_JSON (entry, ilap_get(dispatch, "points")) {
        ilap_estimate miss =
            ilap_mean_estimate(misses + entry_index * units, units, ILAP_CONFIDENCE);
        double fitted_ns = intercept.value + slope.value * nodes[entry_index];
        ilap_set_number(entry, "fitted_ns", fitted_ns);
        fits &= fabs(miss.value) <= WORST_FIT || (miss.low < 0 && miss.high > 0);
        fits &= fabs(fitted_ns / ilap_get_number(entry, "latency_ns.median") - 1) <= 3 * WORST_FIT;
    }
    if (count > 2) ilap_set(dispatch, "fits", json_boolean(fits));
}

static void add_dispatch(json_t *result, json_t *variant) {
    ilap_arena arena = {0};
    ilap_numbers lengths = {0};
    const json_t *first = json_array_get(ilap_get(variant, "launches"), 0);
    ILAP_PUSH(&arena, &lengths, ilap_timed_steps(variant));
    ILAP_EACH_JSON (block, ilap_get(first, "other_blocks"))
        ILAP_PUSH(&arena, &lengths, ilap_get_number(block, "steps"));
    ilap_sort(lengths.items, lengths.count);

    json_t *dispatch = ilap_set(variant, "dispatch", json_object());
    points all = {0};
    ILAP_EACH (steps, &lengths)
        if (steps == lengths.items || *steps != steps[-1])
            ILAP_PUSH(&arena, &all, read_point(&arena, variant, *steps));
    ILAP_EACH (p, &all) add_point(&arena, dispatch, p);
    if (all.count > 1) add_fit(&arena, dispatch, &all);
    if (json_is_false(ilap_get(dispatch, "fits")))
        ilap_warn(result, "poor_fit",
                  "a line does not fit %s: some length is over %.0f%% away from it, so a node has "
                  "no single cost. Read the points, or narrow --ops.",
                  ilap_get_text(variant, "name"), 100 * WORST_FIT);
    ilap_arena_free(&arena);
}

void ilap_add_dispatch_figures(json_t *result) {
    ILAP_EACH_JSON (variant, ilap_get(result, "variants"))
        if (ilap_variant_is_ok(variant)) add_dispatch(result, variant);
}

ilap_series ilap_read_length(ilap_arena *arena, const json_t *variant, double steps) {
    return read_point(arena, variant, steps).series;
}
