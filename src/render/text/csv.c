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
        if (measure->size) continue;
        double value = variant ? ilap_figure_of(variant, measure).value : NAN;
        ILAP_PUSH(arena, fields,
                  !variant       ? measure->name
                  : isnan(value) ? ""
                                 : ilap_format(arena, "%.15g", value));
    }
}

/* With no `outer`, the headings. */
static void add_row(ilap_buffer *out, const ilap_csv_layout *layout, ilap_slot outer,
                    ilap_slot inner) {
    ilap_arena arena = {0};
    ilap_strings fields = {0};
    add_fields(&arena, &fields, layout->columns, outer, !outer.form);
    add_fields(&arena, &fields, layout->inner_columns, inner, !outer.form);
    if (ilap_equal(layout->list, "variants") && !layout->inner_list)
        add_other_measures(&arena, &fields, outer.at);
    ilap_buffer_printf(out, "%s\r\n", ilap_join(&arena, &fields, ","));
    ilap_arena_free(&arena);
}

void ilap_report_csv(ilap_buffer *out, const ilap_result *result) {
    const ilap_csv_layout *layout = &ilap_view_of(result)->csv;
    ilap_buffer rows = {.arena = out->arena};
    ilap_slot none = {0},
              outers = ilap_follow((ilap_slot){&ilap_result_form, (void *)result}, layout->list);
    add_row(&rows, layout, none, none);
    ILAP_EACH_SLOT (outer, ilap_item_of, outers) {
        ilap_slot inners = layout->inner_list ? ilap_follow(outer, layout->inner_list) : none;
        ILAP_EACH_SLOT (inner, ilap_item_of, inners) add_row(&rows, layout, outer, inner);
        if (!ilap_item_of(inners, 0).form) add_row(&rows, layout, outer, none);
    }
    /* Excel reads UTF-8 only after a byte-order mark, which plain ASCII is better without. */
    bool is_ascii = true;
    for (size_t i = 0; i < rows.size; i++) is_ascii &= !(rows.data[i] & 0x80);
    ilap_buffer_printf(out, "%s%s", is_ascii ? "" : "\xEF\xBB\xBF", ilap_buffer_text(&rows));
}
