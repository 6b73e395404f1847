#include "report/table.h"

#include "base/text.h"
#include "base/units.h"
#include "report/heading.h"
#include "report/phrases.h"
#include "report/summary.h"

#include <math.h>
#include <string.h>

typedef struct {
    ilap_arena *arena;
    ilap_grid grid;
    ilap_row heading, row;
} table;

/* The heading comes with each cell, so that a column is written down in one place. */
static void add(table *t, const char *heading, ilap_cell cell) {
    if (t->heading.count == t->row.count)
        ILAP_PUSH(t->arena, &t->heading, {.text = heading, .style = ILAP_DIM, .right = cell.right});
    ILAP_PUSH(t->arena, &t->row, cell);
}

static void add_time(table *t, const char *heading, const json_t *variant, const char *path) {
    add(t, heading,
        (ilap_cell){.text = ilap_phrase_duration(t->arena, ilap_get_number(variant, path)),
                    .right = true});
}

static void end_row(table *t) {
    if (!t->grid.count) ILAP_PUSH(t->arena, &t->grid, {0});
    ILAP_PUSH(t->arena, &t->grid, t->row);
    t->grid.items[0] = t->heading;
    t->row = (ilap_row){0};
}

static void add_if_it_differs(table *t, const char *heading, const json_t *result,
                              const json_t *variant, ilap_phrase *phrase) {
    const char *shared;
    bool in_heading = ilap_phrase_is_shared(t->arena, result, phrase, &shared);
    add(t, heading, (ilap_cell){.text = in_heading ? NULL : phrase(t->arena, variant)});
}

static void add_speedup(table *t, const json_t *result, const json_t *variant) {
    const json_t *speedup = ilap_get(variant, "speedup");
    ilap_estimate ratio = ilap_get_estimate(speedup, "value");
    const char *value = ilap_phrase_ratio(t->arena, ratio),
               *interval = ilap_phrase_ratio_interval(t->arena, ratio);
    if (value && interval) value = ilap_format(t->arena, "%s %s", value, interval);
    ILAP_EACH_JSON (other, ilap_get(result, "variants"))
        if (ilap_is(other, "speedup.baseline", ilap_get_text(variant, "name"))) value = "baseline";
    add(t, "speedup", (ilap_cell){.text = value, .style = speedup ? ILAP_PLAIN : ILAP_DIM});
    add(t, "",
        (ilap_cell){.text = ilap_get_text(speedup, "verdict"),
                    .style = ilap_style_of_speedup(speedup)});
}

/* The whole message goes to stderr; a row has room for its start. */
static void add_failure(table *t, const json_t *variant) {
    enum { ROOM = 90 };
    const char *error = ilap_get_text(variant, "error");
    size_t length = strcspn(error, "\n");
    if (length > ROOM)
        for (length = ROOM; length > ROOM / 2 && error[length] != ' ';) length--;
    const char *lead = ilap_get(variant, "launches") ? "failed" : "not run";
    ILAP_PUSH(t->arena, &t->row,
              {.text = ilap_format(t->arena, "%s: %.*s%s", lead, (int)length, error,
                                   error[length] ? " ..." : ""),
               .style = ILAP_BAD,
               .spills = true});
}

static void add_output(table *t, const json_t *variant) {
    const json_t *output = ilap_get(variant, "output");
    const char *text = ilap_get_text(output, "verdict"),
               *figures = ilap_phrase_output_figures(t->arena, output, "cos", "max error");
    if (ilap_equal(text, "match") && ilap_get(variant, "expect"))
        text = "as expected";
    else if (figures)
        text = ilap_format(t->arena, "%s, %s", text,
                           ilap_equal(text, "match") && ilap_get_number(output, "max_abs") == 0
                               ? "exactly"
                               : figures);
    add(t, "output", (ilap_cell){.text = text, .style = ilap_style_of_output(output)});
}

static void add_answer(table *t, const json_t *result, const json_t *variant) {
    ilap_estimate median = ilap_get_estimate(ilap_get(variant, "latency_ns"), "median");
    add_if_it_differs(t, "runtime", result, variant, ilap_phrase_runtime);
    add(t, "ran on",
        (ilap_cell){.text = ilap_phrase_placement(t->arena, variant),
                    .style = ilap_get(variant, "fallback") ? ILAP_CAUTION : ILAP_PLAIN});
    add(t, "median",
        (ilap_cell){.text = ilap_phrase_duration(t->arena, median.value),
                    .style = ILAP_BOLD,
                    .right = true});
    add(t, "95% interval", (ilap_cell){.text = ilap_phrase_time_interval(t->arena, median)});
    add_speedup(t, result, variant);
    add_output(t, variant);
}

static void add_details(table *t, const json_t *result, const json_t *variant) {
    const char *shared;
    double threads = json_number_value(ilap_effective(variant, "threads")),
           memory = ilap_get_number(variant, "peak_rss_bytes");
    bool hide_threads = ilap_phrase_is_shared(t->arena, result, ilap_phrase_threads, &shared) ||
                        strstr(ilap_get_text(variant, "name"), "threads=");
    add(t, "threads",
        (ilap_cell){.text = hide_threads ? NULL : ilap_format(t->arena, "%.0f", threads),
                    .right = true});
    double nodes = 0;
    ILAP_EACH_JSON (part, ilap_get(variant, "placement")) nodes += ilap_get_number(part, "nodes");
    add(t, "nodes",
        (ilap_cell){.text = nodes > 0 ? ilap_format(t->arena, "%.0f", nodes) : NULL,
                    .right = true});
    add_time(t, "cold load", variant, "cold_load_ns");
    add_time(t, "cold first", variant, "cold_first_call_ns");
    add_time(t, "load", variant, "load_ns");
    add_time(t, "first", variant, "first_call_ns");
    add_time(t, "mean", variant, "latency_ns.mean");
    add_time(t, "stddev", variant, "latency_ns.stddev");
    add_time(t, "min", variant, "latency_ns.min");
    add_time(t, "p90", variant, "latency_ns.p90");
    add_time(t, "p99", variant, "latency_ns.p99");
    add_time(t, "max", variant, "latency_ns.max");
    add(t, "memory",
        (ilap_cell){.text = isfinite(memory) ? ilap_format_size(t->arena, memory) : NULL,
                    .right = true});
    add(t, "calls",
        (ilap_cell){.text =
                        ilap_format(t->arena, "%.0f", ilap_get_number(variant, "latency_ns.count")),
                    .right = true});
}

static void say_table(ilap_page *page, table *t) {
    if (!t->grid.count) return;
    if (t->heading.count > 1) ilap_end_line(page);
    ilap_say_grid(page, &t->grid);
}

void ilap_report_table(ilap_page *page, const json_t *result, bool verbose) {
    table answers = {.arena = page->text.arena}, details = answers;
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        ilap_cell name = {.text = ilap_get_text(variant, "name")};
        add(&answers, "", name);
        if (ilap_variant_is_ok(variant)) {
            add_answer(&answers, result, variant);
            add(&details, "", name);
            add_details(&details, result, variant);
            end_row(&details);
        } else {
            add_failure(&answers, variant);
        }
        end_row(&answers);
    }
    ilap_say_heading(page, result, verbose);
    say_table(page, &details);
    say_table(page, &answers);
    if (details.grid.count) ilap_end_line(page);
    ilap_say_summary(page, result);
}
