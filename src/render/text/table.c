#include "render/text/table.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "measures/measure.h"
#include "plan/baselines.h"
#include "render/text/conditions.h"
#include "render/text/phrases.h"
#include "render/text/requests.h"
#include "render/text/summary.h"
#include "render/text/sweep.h"

/* Empty for 0 and NaN. */
static void add_count(ilap_table *t, const char *heading, double count) {
    ilap_add_figure(t, heading,
                    count > 0 && isfinite(count) ? ilap_format(t->arena, "%.0f", count) : NULL);
}

/* What the rows of a table of variants share. */
typedef struct {
    ilap_table t;
    const ilap_result *result;
    ilap_sweep sweep;
    bool shows_detail, counts_items, has_tokens, has_p99, has_speedups, has_output_to_heed,
        names_tell_threads;
} layout;

static void add_measure(ilap_table *t, const ilap_measure *measure, ilap_estimate figure) {
    const char *heading = measure->heading ? measure->heading : measure->name;
    switch (measure->unit) {
    case ILAP_NANOSECONDS: ilap_add_time(t, heading, figure.value); break;
    case ILAP_ITEMS: add_count(t, heading, figure.value); break;
    case ILAP_BYTES:
        ilap_add_figure(t, heading,
                        isfinite(figure.value) ? ilap_format_size(t->arena, figure.value) : NULL);
        break;
    default:
        ilap_add_cell(t, heading,
                      (ilap_cell){ilap_phrase_rate(t->arena, figure), ILAP_BOLD,
                                  .right = !ilap_has_interval(figure)});
    }
}

static void add_measures(layout *l, const ilap_variant_result *variant, ilap_shown_in table) {
    for (const ilap_measure *measure = ilap_measures; measure->name; measure++) {
        ilap_estimate figure = ilap_figure_of(variant, measure);
        /* Beside a speedup, its interval is the one that matters. */
        if (l->has_speedups && !l->shows_detail) figure.low = figure.high = NAN;
        if (measure->shown_in == table) add_measure(&l->t, measure, figure);
    }
}

/* For the main table, where the others are not shown. */
static void borrow_measure(layout *l, const ilap_variant_result *variant, const char *name,
                           ilap_need need) {
    for (const ilap_measure *measure = ilap_measures; measure->name && !l->shows_detail;
         measure++) {
        if (!ilap_equal(measure->name, name)) continue;
        add_measure(&l->t, measure, ilap_figure_of(variant, measure));
        ilap_set_need(&l->t, need);
    }
}

static bool is_in_conditions(const ilap_table *t, const ilap_result *result, ilap_phrase *phrase) {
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
    ilap_set_need(t, ILAP_WANTED);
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

static void add_output(ilap_table *t, const ilap_variant_result *variant, bool with_figures) {
    const ilap_output_check *output = &variant->output;
    const char *text = output->against ? ilap_likeness_names[output->verdict] : NULL,
               *figures = ilap_phrase_output_figures(t->arena, output, "cos", "max error");
    double compared = output->compared, unchecked = (double)output->unchecked.count;
    bool matches = ilap_equal(text, "match"), partial = unchecked > 0 && compared > 0;
    if (output->verdict == ILAP_UNCHECKED)
        text = compared > 0 ? "checked only in part" : "unchecked";
    else if (matches && variant->expect.against)
        text = "as expected";
    else if (figures && with_figures)
        text = ilap_format(t->arena, "%s, %s", text,
                           matches && output->max_abs == 0 ? "exactly" : figures);
    if (partial)
        text =
            ilap_format(t->arena, "%.0f of %.0f outputs: %s", compared, compared + unchecked, text);
    ilap_style style = ilap_style_of_output(output);
    ilap_add_text(t, "output", text, partial && style == ILAP_PLAIN ? ILAP_CAUTION : style);
}

static void add_what_ran(layout *l, const ilap_variant_result *variant) {
    ilap_table *t = &l->t;
    const ilap_result *result = l->result;
    bool hides_device = !l->shows_detail && ilap_phrase_shared_device(t->arena, result),
         hides_threads = is_in_conditions(t, result, ilap_phrase_threads) ||
                         ilap_contains(&l->sweep.settings, "threads");
    ilap_add_text(t, "runtime",
                  is_in_conditions(t, result, ilap_phrase_runtime)
                      ? NULL
                      : ilap_phrase_runtime(t->arena, variant),
                  ILAP_PLAIN);
    ilap_set_need(t, ILAP_DETAIL);
    ilap_add_text(t, "ran on", hides_device ? NULL : ilap_phrase_placement(t->arena, variant),
                  variant->fallback.asked ? ILAP_CAUTION : ILAP_PLAIN);
    ilap_add_text(t, "precision",
                  is_in_conditions(t, result, ilap_precision_of)
                      ? NULL
                      : ilap_precision_of(t->arena, variant),
                  ILAP_PLAIN);
    ilap_set_need(t, ILAP_WANTED);
    add_count(t, "threads", hides_threads ? 0 : ilap_effective(&variant->settings, "threads"));
    ilap_set_need(t, l->names_tell_threads ? ILAP_IF_ROOM : ILAP_WANTED);
}

/* A language model is judged by its rate, which then has the interval. */
static void add_main_figures(layout *l, const ilap_variant_result *variant) {
    ilap_table *t = &l->t;
    ilap_estimate median = variant->latency_ns.median;
    bool has_rate = isfinite(variant->tokens_per_second.value);
    ilap_add_cell(t, "median",
                  (ilap_cell){.text = ilap_phrase_duration(t->arena, median.value),
                              .style = has_rate ? ILAP_PLAIN : ILAP_BOLD,
                              .right = true});
    if (l->has_tokens) ilap_set_need(t, ILAP_USEFUL);
    ilap_add_text(t, "95% interval", has_rate ? NULL : ilap_phrase_time_interval(t->arena, median),
                  ILAP_PLAIN);
    ilap_set_need(t, l->has_speedups ? ILAP_IF_ROOM : ILAP_USEFUL);
    add_measures(l, variant, ILAP_ANSWERS_TABLE);
    if (l->counts_items) add_measures(l, variant, ILAP_ANSWERS_FOR_ITEMS);
    if (l->counts_items && l->has_speedups) ilap_set_need(t, ILAP_WANTED);
    borrow_measure(l, variant, "first_token", ILAP_USEFUL);
    borrow_measure(l, variant, "token", ILAP_IF_ROOM);
    if (!l->has_tokens) borrow_measure(l, variant, l->has_p99 ? "p99" : "p90", ILAP_USEFUL);
    borrow_measure(l, variant, "cold_load", ILAP_USEFUL);
    borrow_measure(l, variant, "load", ILAP_IF_ROOM);
    borrow_measure(l, variant, "memory", ILAP_USEFUL);
    borrow_measure(l, variant, "gpu_memory", ILAP_USEFUL);
}

/* A baseline at the same point of a sweep is told by its model alone. */
static void add_comparison(layout *l, const ilap_variant_result *variant) {
    ilap_table *t = &l->t;
    const ilap_variant_result *baseline = ilap_find_baseline(l->result, variant);
    ilap_add_like_speedup(t, "speedup", l->result, variant);
    ilap_cell *against = &t->row.items[t->row.count - 1];
    if (against->text && baseline &&
        !ilap_count_disagreements(&baseline->sweep.point, &variant->sweep.point))
        against->text = l->shows_detail || baseline->sweep.argument != 0
                            ? ilap_name_without(t->arena, baseline, &l->sweep.settings)
                            : NULL;
    add_output(t, variant, l->shows_detail);
    if (!l->has_output_to_heed) ilap_set_need(t, ILAP_WANTED);
}

static void add_details(layout *l, const ilap_variant_result *variant) {
    double counts[2] = {0};
    ILAP_EACH (part, &variant->placement) counts[ilap_equal(part->unit, "layers")] += part->nodes;
    add_count(&l->t, "nodes", counts[0]);
    add_count(&l->t, "layers", counts[1]);
    add_measures(l, variant, ILAP_DETAILS_TABLE);
}

static layout plan_table(const ilap_page *page, const ilap_result *result) {
    layout l = {{page->text.arena},
                result,
                ilap_find_sweep(page->text.arena, result),
                ilap_shows_detail(page),
                .has_p99 = true};
    ILAP_EACH (variant, &result->variants) {
        if (!ilap_variant_is_ok(variant)) continue;
        l.counts_items |= ilap_counts_items(variant);
        l.has_tokens |= isfinite(variant->tokens_per_second.value);
        l.has_p99 &= isfinite(variant->latency_ns.p99);
        l.has_output_to_heed |=
            variant->output.against && ilap_style_of_output(&variant->output) != ILAP_PLAIN;
        l.names_tell_threads |= strstr(variant->name, "threads=") != NULL;
        l.has_speedups |= ilap_baseline_name(variant) != NULL;
    }
    return l;
}

/* Only the main table has a row for a variant with no figures. */
static void say_table(ilap_page *page, const ilap_result *result, ilap_shown_in table) {
    layout l = plan_table(page, result);
    ILAP_EACH (variant, &result->variants) {
        const ilap_times *times =
            table == ILAP_TOKENS_TABLE ? &variant->first_token_ns : &variant->latency_ns;
        if (table != ILAP_ANSWERS_TABLE && isnan(times->count)) continue;
        ilap_name_row(&l.t, &l.sweep, variant);
        if (!ilap_variant_is_ok(variant)) {
            ilap_add_failure(&l.t, variant);
        } else if (table == ILAP_ANSWERS_TABLE) {
            add_what_ran(&l, variant);
            add_main_figures(&l, variant);
            add_comparison(&l, variant);
        } else if (table == ILAP_DETAILS_TABLE) {
            add_details(&l, variant);
        } else {
            add_measures(&l, variant, table);
        }
        ilap_end_row(&l.t);
    }
    if (l.t.grid.count && l.sweep.model)
        ilap_say_title(page, l.sweep.model);
    else if (l.t.grid.count)
        ilap_end_line(page);
    ilap_say_grid(page, &l.t.grid);
}

void ilap_say_main_table(ilap_page *page, const ilap_result *result) {
    say_table(page, result, ILAP_ANSWERS_TABLE);
}

void ilap_say_main_table_if_compared(ilap_page *page, const ilap_result *result) {
    if (ilap_shows_detail(page) || result->variants.count > 1 ||
        (result->variants.count && !ilap_variant_is_ok(result->variants.items)) ||
        (result->variants.count && result->variants.items->placement.count > 1))
        ilap_say_main_table(page, result);
}

void ilap_say_measures(ilap_page *page, const ilap_result *result) {
    ilap_say_main_table(page, result);
    if (ilap_shows_detail(page)) say_table(page, result, ILAP_DETAILS_TABLE);
    if (ilap_shows_detail(page)) say_table(page, result, ILAP_TOKENS_TABLE);
    ilap_say_time_by_request(page, result);
}
