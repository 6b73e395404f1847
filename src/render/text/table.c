#include "render/text/table.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "measures/measure.h"
#include "render/text/phrases.h"
#include "render/text/requests.h"
#include "render/text/summary.h"

/* Empty for 0 and NaN. */
static void add_count(ilap_table *t, const char *heading, double count) {
    ilap_add_figure(t, heading,
                    count > 0 && isfinite(count) ? ilap_format(t->arena, "%.0f", count) : NULL);
}

static void add_measures(ilap_table *t, const ilap_variant_result *variant, ilap_shown_in table) {
    for (const ilap_measure *measure = ilap_measures; measure->name; measure++) {
        bool is_shown = measure->shown_in == ILAP_ANSWERS_FOR_ITEMS ? table == ILAP_ANSWERS_TABLE
                                                                    : measure->shown_in == table;
        if (!is_shown) continue;
        const char *heading = measure->heading ? measure->heading : measure->name;
        ilap_estimate figure = ilap_figure_of(variant, measure);
        if (measure->shown_in == ILAP_ANSWERS_FOR_ITEMS && !ilap_counts_items(variant))
            figure = ILAP_NO_ESTIMATE;
        switch (measure->unit) {
        case ILAP_NANOSECONDS: ilap_add_time(t, heading, figure.value); break;
        case ILAP_ITEMS: add_count(t, heading, figure.value); break;
        case ILAP_SHARE:
        case ILAP_JOULES:
        case ILAP_WATTS:
        case ILAP_FACTOR:
        case ILAP_PER_SECOND:
            ilap_add_text(t, heading, ilap_phrase_rate(t->arena, figure), ILAP_BOLD);
            break;
        case ILAP_BYTES:
            ilap_add_figure(t, heading,
                            isfinite(figure.value) ? ilap_format_size(t->arena, figure.value)
                                                   : NULL);
        }
    }
}

static bool is_in_heading(const ilap_table *t, const ilap_result *result, ilap_phrase *phrase) {
    const char *shared;
    return ilap_phrase_is_shared(t->arena, result, phrase, &shared);
}

void ilap_add_speedup(ilap_table *t, const char *heading, const ilap_speedup *speedup,
                      bool is_baseline) {
    ilap_add_text(t, heading,
                  is_baseline ? "baseline" : ilap_phrase_speedup(t->arena, speedup->ratio),
                  speedup->baseline ? ILAP_PLAIN : ILAP_DIM);
    ilap_add_text(t, "", speedup->baseline ? ilap_verdict_names[speedup->verdict] : NULL,
                  ilap_style_of_verdict(speedup->verdict));
}

void ilap_add_like_speedup(ilap_table *t, const char *heading, const ilap_result *result,
                           const ilap_variant_result *variant) {
    ilap_speedup speedup = ilap_like_speedup(variant);
    ilap_add_speedup(t, heading, &speedup,
                     !speedup.baseline && ilap_is_a_baseline(result, variant));
    ilap_add_text(t, "against", ilap_has_several_baselines(result) ? speedup.baseline : NULL,
                  ILAP_DIM);
}

void ilap_add_change(ilap_table *t, const ilap_variant_result *variant, const ilap_change *change) {
    bool is_small = change->verdict == ILAP_SAME;
    ilap_add_time(t, ilap_baseline_name(variant),
                  change->baseline_ns != 0 ? change->baseline_ns : NAN);
    ilap_add_time(t, variant->name, change->ns != 0 ? change->ns : NAN);
    ilap_add_text(t, "change", ilap_phrase_time(t->arena, change->change_ns, true), ILAP_PLAIN);
    ilap_add_text(t, "", is_small ? "small" : ilap_verdict_names[change->verdict],
                  is_small ? ILAP_DIM : ilap_style_of_verdict(change->verdict));
}

void ilap_add_failure(ilap_table *t, const ilap_variant_result *variant) {
    ilap_add_cell(t, "",
                  (ilap_cell){.text = ilap_phrase_failure(t->arena, variant),
                              .style = ILAP_BAD,
                              .spills = true});
}

static void add_output(ilap_table *t, const ilap_variant_result *variant) {
    const ilap_output_check *output = &variant->output;
    const char *text = output->against ? ilap_likeness_names[output->verdict] : NULL,
               *figures = ilap_phrase_output_figures(t->arena, output, "cos", "max error");
    double compared = output->compared, unchecked = (double)output->unchecked.count;
    bool matches = ilap_equal(text, "match"), partial = unchecked > 0 && compared > 0;
    if (output->verdict == ILAP_UNCHECKED)
        text = compared > 0 ? "checked only in part" : "unchecked";
    else if (matches && variant->expect.against)
        text = "as expected";
    else if (figures)
        text = ilap_format(t->arena, "%s, %s", text,
                           matches && output->max_abs == 0 ? "exactly" : figures);
    if (partial)
        text =
            ilap_format(t->arena, "%.0f of %.0f outputs: %s", compared, compared + unchecked, text);
    ilap_style style = ilap_style_of_output(output);
    ilap_add_text(t, "output", text, partial && style == ILAP_PLAIN ? ILAP_CAUTION : style);
}

static void add_answer(ilap_table *t, const ilap_result *result,
                       const ilap_variant_result *variant) {
    ilap_estimate median = variant->latency_ns.median;
    /* A language model is judged by its rate, which then has the interval. */
    bool has_rate = isfinite(variant->tokens_per_second.value);
    ilap_add_text(t, "runtime",
                  is_in_heading(t, result, ilap_phrase_runtime)
                      ? NULL
                      : ilap_phrase_runtime(t->arena, variant),
                  ILAP_PLAIN);
    ilap_add_text(t, "ran on", ilap_phrase_placement(t->arena, variant),
                  variant->fallback.asked ? ILAP_CAUTION : ILAP_PLAIN);
    ilap_add_text(
        t, "precision",
        is_in_heading(t, result, ilap_precision_of) ? NULL : ilap_precision_of(t->arena, variant),
        ILAP_PLAIN);
    ilap_add_cell(t, "median",
                  (ilap_cell){.text = ilap_phrase_duration(t->arena, median.value),
                              .style = has_rate ? ILAP_PLAIN : ILAP_BOLD,
                              .right = true});
    ilap_add_text(t, "95% interval", has_rate ? NULL : ilap_phrase_time_interval(t->arena, median),
                  ILAP_PLAIN);
    add_measures(t, variant, ILAP_ANSWERS_TABLE);
    ilap_add_like_speedup(t, "speedup", result, variant);
    add_output(t, variant);
}

static void add_details(ilap_table *t, const ilap_result *result,
                        const ilap_variant_result *variant) {
    double counts[2] = {0};
    bool hide_threads =
        is_in_heading(t, result, ilap_phrase_threads) || strstr(variant->name, "threads=");
    ILAP_EACH (part, &variant->placement) counts[ilap_equal(part->unit, "layers")] += part->nodes;
    add_count(t, "threads", hide_threads ? 0 : ilap_effective(&variant->settings, "threads"));
    add_count(t, "nodes", counts[0]);
    add_count(t, "layers", counts[1]);
    add_measures(t, variant, ILAP_DETAILS_TABLE);
}

/* Only the answers have a row for a variant with no figures. */
static void say_table(ilap_page *page, const ilap_result *result, ilap_shown_in table) {
    ilap_table t = {.arena = page->text.arena};
    ILAP_EACH (variant, &result->variants) {
        const ilap_times *times =
            table == ILAP_TOKENS_TABLE ? &variant->first_token_ns : &variant->latency_ns;
        if (table != ILAP_ANSWERS_TABLE && isnan(times->count)) continue;
        ilap_add_text(&t, "", variant->name, ILAP_PLAIN);
        if (!ilap_variant_is_ok(variant))
            ilap_add_failure(&t, variant);
        else if (table == ILAP_ANSWERS_TABLE)
            add_answer(&t, result, variant);
        else if (table == ILAP_DETAILS_TABLE)
            add_details(&t, result, variant);
        else
            add_measures(&t, variant, table);
        ilap_end_row(&t);
    }
    if (t.heading.count > 1) ilap_end_line(page);
    ilap_say_grid(page, &t.grid);
}

void ilap_say_answers(ilap_page *page, const ilap_result *result) {
    say_table(page, result, ILAP_ANSWERS_TABLE);
}

/* A terminal is read from its last line, and a page from its first. */
void ilap_say_measures(ilap_page *page, const ilap_result *result, bool verbose) {
    (void)verbose;
    if (page->markup) ilap_say_answers(page, result);
    say_table(page, result, ILAP_DETAILS_TABLE);
    say_table(page, result, ILAP_TOKENS_TABLE);
    ilap_say_time_by_request(page, result);
    if (!page->markup) ilap_say_answers(page, result);
}
