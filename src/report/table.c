#include "report/table.h"

#include "base/text.h"
#include "base/units.h"
#include "report/phrases.h"
#include "report/summary.h"
#include "result/json.h"

#include <math.h>
#include <string.h>

/* Empty for 0 and NaN. */
static void add_count(ilap_table *t, const char *heading, double count) {
    ilap_add_cell(t, heading,
                  (ilap_cell){.text = count > 0 && isfinite(count)
                                          ? ilap_format(t->arena, "%.0f", count)
                                          : NULL,
                              .right = true});
}

static void add_times(ilap_table *t, const json_t *variant, const char *const (*columns)[2],
                      size_t count) {
    for (size_t i = 0; i < count; i++)
        ilap_add_time(t, columns[i][0], ilap_get_number(variant, columns[i][1]));
}

static bool is_in_heading(const ilap_table *t, const json_t *result, ilap_phrase *phrase) {
    const char *shared;
    return ilap_phrase_is_shared(t->arena, result, phrase, &shared);
}

void ilap_add_speedup(ilap_table *t, const char *heading, const json_t *speedup, bool is_baseline) {
    ilap_add_text(t, heading, is_baseline ? "baseline" : ilap_phrase_speedup(t->arena, speedup),
                  speedup ? ILAP_PLAIN : ILAP_DIM);
    ilap_add_text(t, "", ilap_get_text(speedup, "verdict"), ilap_style_of_speedup(speedup));
}

void ilap_add_failure(ilap_table *t, const json_t *variant) {
    ilap_add_cell(t, "",
                  (ilap_cell){.text = ilap_phrase_failure(t->arena, variant),
                              .style = ILAP_BAD,
                              .spills = true});
}

static void add_output(ilap_table *t, const json_t *variant) {
    const json_t *output = ilap_get(variant, "output");
    const char *text = ilap_get_text(output, "verdict"),
               *figures = ilap_phrase_output_figures(t->arena, output, "cos", "max error");
    double compared = ilap_get_number(output, "compared"),
           unchecked = (double)json_array_size(ilap_get(output, "unchecked"));
    bool matches = ilap_equal(text, "match"), partial = unchecked > 0 && compared > 0;
    if (matches && ilap_get(variant, "expect"))
        text = "as expected";
    else if (figures)
        text =
            ilap_format(t->arena, "%s, %s", text,
                        matches && ilap_get_number(output, "max_abs") == 0 ? "exactly" : figures);
    if (partial)
        text =
            ilap_format(t->arena, "%.0f of %.0f outputs: %s", compared, compared + unchecked, text);
    ilap_style style = ilap_style_of_output(output);
    ilap_add_text(t, "output", text, partial && style == ILAP_PLAIN ? ILAP_CAUTION : style);
}

static void add_answer(ilap_table *t, const json_t *result, const json_t *variant) {
    ilap_estimate median = ilap_get_estimate(ilap_get(variant, "latency_ns"), "median");
    const char *rate = ilap_phrase_rate(
        t->arena, ilap_get_estimate(ilap_get(variant, "tokens_per_second"), "value"));
    ilap_add_text(t, "runtime",
                  is_in_heading(t, result, ilap_phrase_runtime)
                      ? NULL
                      : ilap_phrase_runtime(t->arena, variant),
                  ILAP_PLAIN);
    ilap_add_text(t, "ran on", ilap_phrase_placement(t->arena, variant),
                  ilap_get(variant, "fallback") ? ILAP_CAUTION : ILAP_PLAIN);
    ilap_add_cell(t, "median",
                  (ilap_cell){.text = ilap_phrase_duration(t->arena, median.value),
                              .style = rate ? ILAP_PLAIN : ILAP_BOLD,
                              .right = true});
    ilap_add_text(t, "95% interval", rate ? NULL : ilap_phrase_time_interval(t->arena, median),
                  ILAP_PLAIN);
    ilap_add_text(t, "tokens/s", rate, ILAP_BOLD);
    ilap_add_speedup(t, "speedup", ilap_get(variant, "speedup"),
                     ilap_is_a_baseline(result, variant));
    add_output(t, variant);
}

static void add_details(ilap_table *t, const json_t *result, const json_t *variant) {
    static const char *const times[][2] = {
        {"cold load", "cold_load_ns"}, {"cold first", "cold_first_call_ns"},
        {"load", "load_ns"},           {"first", "first_call_ns"},
        {"mean", "latency_ns.mean"},   {"stddev", "latency_ns.stddev"},
        {"min", "latency_ns.min"},     {"p90", "latency_ns.p90"},
        {"p99", "latency_ns.p99"},     {"max", "latency_ns.max"}};
    double memory = ilap_get_number(variant, "peak_rss_bytes"), counts[2] = {0};
    bool hide_threads = is_in_heading(t, result, ilap_phrase_threads) ||
                        strstr(ilap_get_text(variant, "name"), "threads=");
    ILAP_EACH_JSON (part, ilap_get(variant, "placement"))
        counts[ilap_is(part, "unit", "layers")] += ilap_get_number(part, "nodes");
    add_count(t, "threads",
              hide_threads ? 0 : json_number_value(ilap_effective(variant, "threads")));
    add_count(t, "nodes", counts[0]);
    add_count(t, "layers", counts[1]);
    add_times(t, variant, times, ILAP_COUNT(times));
    ilap_add_cell(t, "memory",
                  (ilap_cell){.text = isfinite(memory) ? ilap_format_size(t->arena, memory) : NULL,
                              .right = true});
    add_count(t, "calls", ilap_get_number(variant, "latency_ns.count"));
}

static void add_tokens(ilap_table *t, const json_t *result, const json_t *variant) {
    static const char *const times[][2] = {{"first token", "first_token_ns.median"},
                                           {"each later token", "token_ns.median"},
                                           {"p90", "token_ns.p90"},
                                           {"p99", "token_ns.p99"},
                                           {"max", "token_ns.max"}};
    (void)result;
    add_times(t, variant, times, ILAP_COUNT(times));
}

/* A row for each variant that has the field `needed`, or for every variant if that is NULL. */
static void say_table(ilap_page *page, const json_t *result, const char *needed,
                      void (*add_cells)(ilap_table *, const json_t *, const json_t *)) {
    ilap_table t = {.arena = page->text.arena};
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        if (needed && !ilap_get(variant, needed)) continue;
        ilap_add_text(&t, "", ilap_get_text(variant, "name"), ILAP_PLAIN);
        if (ilap_variant_is_ok(variant))
            add_cells(&t, result, variant);
        else
            ilap_add_failure(&t, variant);
        ilap_end_row(&t);
    }
    if (t.heading.count > 1) ilap_end_line(page);
    ilap_say_grid(page, &t.grid);
}

void ilap_say_answers(ilap_page *page, const json_t *result) {
    say_table(page, result, NULL, add_answer);
}

/* A terminal is read from its last line, and a page from its first. */
void ilap_say_run_tables(ilap_page *page, const json_t *result, bool verbose) {
    (void)verbose;
    if (page->markup) ilap_say_answers(page, result);
    say_table(page, result, "latency_ns", add_details);
    say_table(page, result, "first_token_ns", add_tokens);
    if (!page->markup) ilap_say_answers(page, result);
}
