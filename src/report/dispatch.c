#include "report/dispatch.h"

#include "base/units.h"
#include "report/phrases.h"
#include "report/summary.h"
#include "report/table.h"
#include "result/json.h"

#include <math.h>

/* On a synchronous device the wait is one more reading of the clock. */
static bool is_asynchronous(const json_t *points) {
    ILAP_EACH_JSON (point, points)
        if (ilap_get_number(point, "wait_ns.median") >
            fmax(ILAP_US, 0.02 * ilap_get_number(point, "latency_ns.median")))
            return true;
    return false;
}

static void say_points(ilap_page *page, const json_t *variant) {
    ilap_table t = {.arena = page->text.arena};
    const json_t *points = ilap_get(variant, "dispatch.points");
    bool split = is_asynchronous(points);
    ILAP_EACH_JSON (point, points) {
        ilap_estimate median = ilap_get_estimate(ilap_get(point, "latency_ns"), "median");
        double miss = median.value / ilap_get_number(point, "fitted_ns") - 1;
        ilap_add_cell(
            &t, "steps",
            (ilap_cell){.text = ilap_format(t.arena, "%.0f", ilap_get_number(point, "steps")),
                        .right = true});
        ilap_add_cell(
            &t, "nodes",
            (ilap_cell){.text = ilap_format(t.arena, "%.0f", ilap_get_number(point, "nodes")),
                        .right = true});
        ilap_add_time(&t, "median", median.value);
        ilap_add_cell(&t, "95% interval",
                      (ilap_cell){.text = ilap_phrase_time_interval(t.arena, median)});
        ilap_add_time(&t, "submit", split ? ilap_get_number(point, "submit_ns.median") : NAN);
        ilap_add_time(&t, "wait", split ? ilap_get_number(point, "wait_ns.median") : NAN);
        ilap_add_time(&t, "a node", median.value / ilap_get_number(point, "nodes"));
        ilap_add_cell(
            &t, "off the line",
            (ilap_cell){.text = isfinite(miss) ? ilap_format(t.arena, "%+.1f%%", 100 * miss) : NULL,
                        .right = true});
        ilap_end_row(&t);
    }
    ilap_say_title(page, ilap_get_text(variant, "name"));
    ilap_say_grid(page, &t.grid);
}

static const char *phrase_cost(ilap_arena *arena, const json_t *variant, const char *path) {
    return ilap_phrase_time(arena, ilap_get_estimate(ilap_get(variant, path), "value"), false);
}

static void add_answer(ilap_table *t, const json_t *result, const json_t *variant) {
    const char *shared;
    bool one_runtime = ilap_phrase_is_shared(t->arena, result, ilap_phrase_runtime, &shared);
    ilap_add_cell(t, "runtime",
                  (ilap_cell){.text = one_runtime ? NULL : ilap_phrase_runtime(t->arena, variant)});
    ilap_add_cell(t, "ran on", (ilap_cell){.text = ilap_phrase_placement(t->arena, variant)});
    ilap_add_cell(t, "each node",
                  (ilap_cell){.text = phrase_cost(t->arena, variant, "dispatch.per_node_ns"),
                              .style = ILAP_BOLD});
    ilap_add_cell(t, "each graph",
                  (ilap_cell){.text = phrase_cost(t->arena, variant, "dispatch.per_graph_ns")});
    ilap_add_cell(t, "",
                  (ilap_cell){.text = json_is_false(ilap_get(variant, "dispatch.fits"))
                                          ? "no line fits"
                                          : NULL,
                              .style = ILAP_CAUTION});
    ilap_add_speedup(t, ilap_format(t->arena, "speedup at %.0f steps", ilap_timed_steps(variant)),
                     ilap_get(variant, "speedup"), ilap_is_a_baseline(result, variant));
}

void ilap_say_dispatch_tables(ilap_page *page, const json_t *result, bool verbose) {
    ilap_table t = {.arena = page->text.arena};
    (void)verbose;
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        ilap_add_cell(&t, "", (ilap_cell){.text = ilap_get_text(variant, "name")});
        if (ilap_variant_is_ok(variant)) {
            say_points(page, variant);
            add_answer(&t, result, variant);
        } else {
            ilap_add_failure(&t, variant);
        }
        ilap_end_row(&t);
    }
    ilap_end_line(page);
    ilap_say_grid(page, &t.grid);
    ILAP_EACH_JSON (reason, ilap_get(result, "skipped")) {
        ilap_say(page, ILAP_DIM, "left out: %s", json_string_value(reason));
        ilap_end_line(page);
    }
}

void ilap_say_dispatch_summary(ilap_page *page, const json_t *result) {
    ilap_arena *arena = page->text.arena;
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        if (!ilap_get(variant, "dispatch.per_node_ns")) continue;
        ilap_say(page, ILAP_PLAIN, "On %s a node costs ", ilap_get_text(variant, "name"));
        ilap_say(page, ILAP_BOLD, "%s", phrase_cost(arena, variant, "dispatch.per_node_ns"));
        ilap_say(page, ILAP_PLAIN,
                 json_is_false(ilap_get(variant, "dispatch.fits"))
                     ? " on average, but no line fits."
                     : ".");
        ilap_end_line(page);
    }
    ilap_say_summary(page, result);
}
