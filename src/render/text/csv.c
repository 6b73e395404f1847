#include "render/text/csv.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "measures/measure.h"
#include "render/text/escape.h"
#include "render/text/phrases.h"
#include "render/text/view.h"
#include "result/fields.h"
#include "result/write.h"

static const char *number(ilap_arena *arena, double value) {
    return isfinite(value) ? ilap_format(arena, "%.15g", value) : "";
}

static const char *field(ilap_arena *arena, ilap_slot owner, const char *path) {
    ilap_slot slot = ilap_follow(owner, path);
    if (!slot.form) return "";
    if (ilap_equal(path, "placement"))
        return ilap_csv_text(arena, ilap_phrase_placement(arena, owner.at));
    if (slot.form == &ilap_texts)
        return ilap_csv_text(arena, ilap_phrase_list(arena, slot.at, " / "));
    json_t *value = ilap_slot_json(slot);
    const char *text = json_is_number(value) ? ilap_format(arena, "%.15g", json_number_value(value))
                                             : ilap_csv_text(arena, json_string_value(value));
    json_decref(value);
    return text;
}

static void add_fields(ilap_arena *arena, ilap_strings *fields, const char *columns,
                       ilap_slot owner, bool is_heading) {
    ilap_strings list =
        columns ? ilap_split(arena, ilap_trim(arena, columns), ' ') : (ilap_strings){0};
    ILAP_EACH (column, &list)
        ILAP_PUSH(arena, fields,
                  is_heading ? ilap_pair_key(arena, *column)
                             : field(arena, owner,
                                     strchr(*column, '=') ? ilap_pair_value(*column) : *column));
}

/* A layout names the measures that have a field. The others follow it, so that no column moves. */
static void add_other_measures(ilap_arena *arena, ilap_strings *fields,
                               const ilap_variant_result *variant) {
    for (const ilap_measure *measure = ilap_measures; measure->name; measure++) {
        if (measure->size || ilap_needs_load(measure)) continue;
        ILAP_PUSH(arena, fields,
                  variant ? number(arena, ilap_figure_of(variant, measure).value) : measure->name);
    }
}

/* With no `figures`, the headings. */
static void add_figure(ilap_arena *arena, ilap_strings *fields, const char *name,
                       const ilap_figures *figures) {
    static const char *const headings[] = {"value",      "low",         "high",     "change",
                                           "change_low", "change_high", "baseline", "verdict"};
    const ilap_figure *figure = figures ? ilap_find_figure(figures, name) : NULL;
    if (!figure) {
        for (size_t i = 0; i < ILAP_COUNT(headings); i++)
            ILAP_PUSH(arena, fields,
                      figures
                          ? ""
                          : ilap_csv_text(arena, ilap_format(arena, "%s.%s", name, headings[i])));
        return;
    }
    const ilap_figure_change *change = &figure->change;
    const double numbers[] = {figure->estimate.value, figure->estimate.low, figure->estimate.high,
                              change->ratio.value,    change->ratio.low,    change->ratio.high};
    for (size_t i = 0; i < ILAP_COUNT(numbers); i++)
        ILAP_PUSH(arena, fields, number(arena, numbers[i]));
    ILAP_PUSH(arena, fields, ilap_csv_text(arena, change->baseline));
    ILAP_PUSH(arena, fields, change->baseline ? ilap_change_verdict_names[change->verdict] : "");
}

/* Those that were asked for, and the median where the columns of `speedup` are not like for like.
 */
static void list_measures(ilap_arena *arena, const ilap_result *result, ilap_strings *names) {
    ilap_strings asked = ilap_list_asked_measures(arena, result);
    if (ilap_has_several_baselines(result)) ilap_push_unique(arena, names, "median");
    ILAP_EACH (name, &asked) ilap_push_unique(arena, names, *name);
    ILAP_EACH (job, &result->jobs)
        if (job->result) list_measures(arena, job->result, names);
}

static const ilap_figures *figures_in(ilap_slot outer, ilap_slot inner) {
    static const ilap_figures none;
    ilap_slot found = ilap_follow(outer, "measures");
    if (!found.form && inner.form) found = ilap_follow(inner, "measures");
    return found.form ? found.at : &none;
}

/* With no `outer`, the headings. */
static void add_row(ilap_buffer *out, const ilap_csv_layout *layout, const ilap_strings *measures,
                    ilap_slot outer, ilap_slot inner) {
    ilap_arena arena = {0};
    ilap_strings fields = {0};
    add_fields(&arena, &fields, layout->columns, outer, !outer.form);
    add_fields(&arena, &fields, layout->inner_columns, inner, !outer.form);
    if (ilap_equal(layout->list, "variants") && !layout->inner_list)
        add_other_measures(&arena, &fields, outer.at);
    ILAP_EACH (name, measures)
        add_figure(&arena, &fields, *name, outer.form ? figures_in(outer, inner) : NULL);
    ilap_buffer_printf(out, "%s\r\n", ilap_join(&arena, &fields, ","));
    ilap_arena_free(&arena);
}

void ilap_report_csv(ilap_buffer *out, const ilap_result *result) {
    const ilap_csv_layout *layout = &ilap_view_of(result)->csv;
    ilap_buffer rows = {.arena = out->arena};
    ilap_slot none = {0},
              outers = ilap_follow((ilap_slot){&ilap_result_form, (void *)result}, layout->list);
    ilap_strings measures = {0};
    list_measures(out->arena, result, &measures);
    add_row(&rows, layout, &measures, none, none);
    ILAP_EACH_SLOT (outer, ilap_item_of, outers) {
        ilap_slot inners = layout->inner_list ? ilap_follow(outer, layout->inner_list) : none;
        ILAP_EACH_SLOT (inner, ilap_item_of, inners)
            add_row(&rows, layout, &measures, outer, inner);
        if (!ilap_item_of(inners, 0).form) add_row(&rows, layout, &measures, outer, none);
    }
    /* Excel reads UTF-8 only after a byte-order mark, which plain ASCII is better without. */
    bool is_ascii = true;
    for (size_t i = 0; i < rows.size; i++) is_ascii &= !(rows.data[i] & 0x80);
    ilap_buffer_printf(out, "%s%s", is_ascii ? "" : "\xEF\xBB\xBF", ilap_buffer_text(&rows));
}
