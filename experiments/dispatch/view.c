#include "experiments/dispatch/view.h"

#include <math.h>

#include "core/base/units.h"
#include "experiments/dispatch/figures.h"
#include "render/html/curves.h"
#include "render/text/conditions.h"
#include "render/text/phrases.h"
#include "render/text/summary.h"
#include "render/text/table.h"

/* A wait under this share of a call is not shown apart from it. */
#define NOTABLE_WAIT 0.02

/* On a synchronous device the wait is one more reading of the clock. */
static bool is_asynchronous(const ilap_dispatch *dispatch) {
    ILAP_EACH (point, &dispatch->points)
        if (point->wait_ns.median.value >
            fmax(ILAP_US, NOTABLE_WAIT * point->latency_ns.median.value))
            return true;
    return false;
}

static void say_points(ilap_page *page, const ilap_variant_result *variant) {
    ilap_table t = {.arena = page->text.arena};
    const ilap_dispatch *dispatch = ilap_dispatch_of(variant);
    bool split = is_asynchronous(dispatch);
    ILAP_EACH (point, &dispatch->points) {
        ilap_estimate median = point->latency_ns.median;
        double miss = median.value / point->fitted_ns - 1;
        ilap_add_figure(&t, "steps", ilap_format(t.arena, "%.0f", point->steps));
        ilap_add_figure(&t, "nodes", ilap_format(t.arena, "%.0f", point->nodes));
        ilap_add_time(&t, "median", median.value);
        ilap_add_text(&t, "95% interval", ilap_phrase_time_interval(t.arena, median), ILAP_PLAIN);
        ilap_set_need(&t, ILAP_USEFUL);
        ilap_add_time(&t, "submit", split ? point->submit_ns.median.value : NAN);
        ilap_add_time(&t, "wait", split ? point->wait_ns.median.value : NAN);
        ilap_add_time(&t, "a node", median.value / point->nodes);
        ilap_add_figure(&t, "off the line",
                        isfinite(miss) ? ilap_format(t.arena, "%+.1f%%", 100 * miss) : NULL);
        ilap_end_row(&t);
    }
    ilap_say_title(page, variant->name);
    ilap_say_grid(page, &t.grid);
}

/* An older result may hold a cost, or a bound, below 0. */
static const char *phrase_cost(ilap_arena *arena, ilap_estimate cost_ns) {
    if (cost_ns.low < 0) cost_ns.low = 0;
    if (!(cost_ns.value <= 0)) return ilap_phrase_time(arena, cost_ns, false);
    return cost_ns.high > 0
               ? ilap_format(arena, "under %s", ilap_format_duration(arena, cost_ns.high))
               : "too little to see";
}

static void add_answer(ilap_table *t, const ilap_result *result,
                       const ilap_variant_result *variant) {
    const char *shared;
    /* A suite's index has no launches, which tell the length. */
    double steps = ilap_timed_steps(variant);
    bool one_runtime = ilap_phrase_is_shared(t->arena, result, ilap_phrase_runtime, &shared);
    ilap_add_text(t, "runtime", one_runtime ? NULL : ilap_phrase_runtime(t->arena, variant),
                  ILAP_PLAIN);
    ilap_set_need(t, ILAP_USEFUL);
    ilap_add_text(t, "ran on", ilap_phrase_placement(t->arena, variant), ILAP_PLAIN);
    if (ilap_phrase_shared_device(t->arena, result)) ilap_set_need(t, ILAP_DETAIL);
    ilap_add_text(t, "each node", phrase_cost(t->arena, ilap_dispatch_of(variant)->per_node_ns),
                  ILAP_BOLD);
    ilap_add_text(t, "each graph", phrase_cost(t->arena, ilap_dispatch_of(variant)->per_graph_ns),
                  ILAP_PLAIN);
    ilap_set_need(t, ILAP_WANTED);
    ilap_add_text(t, "", ilap_dispatch_of(variant)->fits == ILAP_NO ? "no line fits" : NULL,
                  ILAP_CAUTION);
    ilap_add_like_speedup(
        t, isnan(steps) ? "speedup" : ilap_format(t->arena, "speedup at %.0f steps", steps), result,
        variant);
}

static void say_tables(ilap_page *page, const ilap_result *result) {
    ilap_table t = {.arena = page->text.arena};
    ILAP_EACH (variant, &result->variants) {
        ilap_add_text(&t, "", variant->name, ILAP_PLAIN);
        if (ilap_variant_is_ok(variant))
            add_answer(&t, result, variant);
        else
            ilap_add_failure(&t, variant);
        ilap_end_row(&t);
    }
    ilap_say_table(page, &t);
    ILAP_EACH (reason, &result->skipped) ILAP_SAY_LINE(page, ILAP_DIM, "left out: %s", *reason);
    /* Where a line fits, its two costs tell all that the points do. */
    ILAP_EACH (variant, &result->variants)
        if (ilap_variant_is_ok(variant) &&
            (ilap_shows_detail(page) || ilap_dispatch_of(variant)->fits != ILAP_YES))
            say_points(page, variant);
}

static void say_summary(ilap_page *page, const ilap_result *result) {
    ilap_arena *arena = page->text.arena;
    ILAP_EACH (variant, &result->variants) {
        if (isnan(ilap_dispatch_of(variant)->per_node_ns.value)) continue;
        ilap_say(page, ILAP_PLAIN, "On %s a node costs ", variant->name);
        ilap_say(page, ILAP_BOLD, "%s", phrase_cost(arena, ilap_dispatch_of(variant)->per_node_ns));
        ILAP_SAY_LINE(page, ILAP_PLAIN,
                      ilap_dispatch_of(variant)->fits == ILAP_NO ? " on average, but no line fits."
                                                                 : ".");
    }
    ilap_say_summary(page, result);
}

static void plot_fit(ilap_buffer *out, const ilap_result *result) {
    ilap_chart chart = {
        out, {ILAP_AXIS_COUNT, "nodes in the graph"}, {ILAP_AXIS_TIME, "time of one graph"}};
    ilap_plotted_curve *curves = ILAP_NEW(out->arena, ilap_plotted_curve, result->variants.count);
    ILAP_EACH (variant, &result->variants)
        ILAP_EACH (point, &ilap_dispatch_of(variant)->points)
            ILAP_PUSH(out->arena, &curves[ILAP_INDEX(variant, &result->variants)],
                      {point->nodes, point->latency_ns.median, point->fitted_ns});
    if (!ilap_cover_curves(&chart, result, curves)) return;
    ilap_open_figure(&chart, "The fit",
                     "Medians with 95% intervals. The line is a fixed cost for the graph plus a "
                     "cost for each node.");
    ilap_open_curves(&chart, result, curves, true);
    ilap_close_curves(&chart, result, curves);
}

const ilap_view ilap_dispatch_view = {
    .title = "Dispatch cost",
    .tables = say_tables,
    .csv = {"variants",
            ILAP_VARIANT_COLUMNS
            "per_node_ns=dispatch.per_node_ns.value per_graph_ns=dispatch.per_graph_ns.value error",
            "dispatch.points",
            "steps nodes " ILAP_LATENCY_COLUMNS
            "submit_ns=submit_ns.median wait_ns=wait_ns.median fitted_ns"},
    .summary = say_summary,
    .plots = plot_fit,
    .without_histogram = true,
    .without_calls_over_time = true};
