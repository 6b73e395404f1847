#include "report/phases.h"

#include "base/text.h"
#include "report/changes.h"
#include "report/phrases.h"
#include "report/summary.h"
#include "report/table.h"
#include "result/json.h"

#include <math.h>

enum { WATERFALL_CELLS = 28 };

static const char *phrase_name(ilap_arena *arena, const json_t *phase) {
    int indent = 2 * (int)json_array_size(ilap_get(phase, "within"));
    return ilap_format(arena, "%*s%s%s", indent, "", ilap_is(phase, "kind", "mark") ? "◆ " : "",
                       ilap_get_text(phase, "name"));
}

static ilap_style style_of(const json_t *phase) {
    return ilap_is(phase, "kind", "gap") ? ILAP_DIM : ILAP_PLAIN;
}

static const char *phrase_remarks(ilap_arena *arena, const json_t *variant, const json_t *phase) {
    ilap_strings remarks = {0};
    const char *since = ilap_get_text(phase, "since");
    double repeats = ilap_get_number(phase, "repeats"),
           present = ilap_get_number(phase, "calls") / ilap_get_number(variant, "latency_ns.count");
    if (ilap_is(phase, "kind", "mark"))
        ILAP_PUSH(arena, &remarks,
                  ilap_format(arena, "from the start of %s", since ? since : "the call"));
    if (repeats > 1.005)
        ILAP_PUSH(arena, &remarks,
                  ilap_format(arena, "%.4g times a call", round(100 * repeats) / 100));
    if (present < 1)
        ILAP_PUSH(arena, &remarks,
                  ilap_format(arena, "in %.3g%% of calls", floor(1000 * present) / 10));
    if (ilap_get(phase, "other_thread")) ILAP_PUSH(arena, &remarks, "other thread");
    if (ilap_get_number(phase, "overlap_ns") > 0.01 * ilap_get_number(phase, "mean_ns"))
        ILAP_PUSH(arena, &remarks,
                  ilap_format(arena, "%s overlaps",
                              ilap_phrase_duration(arena, ilap_get_number(phase, "overlap_ns"))));
    return ilap_join(arena, &remarks, ", ");
}

/* From its first start to its last end. One that repeats fills only a part of that, and is shaded.
 */
static const char *phrase_bar(ilap_arena *arena, const json_t *phase, double scale_ns) {
    double from = fmin(round(ilap_get_number(phase, "start_ns") / scale_ns * WATERFALL_CELLS),
                       WATERFALL_CELLS - 1);
    double to =
        fmin(round(ilap_get_number(phase, "end_ns") / scale_ns * WATERFALL_CELLS), WATERFALL_CELLS);
    bool is_brief = ilap_get_number(phase, "median_ns") < scale_ns / WATERFALL_CELLS / 2;
    const char *cell = ilap_is(phase, "kind", "mark")              ? "◆"
                       : is_brief                                  ? "·"
                       : ilap_is(phase, "kind", "gap")             ? "░"
                       : ilap_get_number(phase, "repeats") > 1.005 ? "▒"
                                                                   : "█";
    ilap_buffer bar = {.arena = arena};
    for (int i = 0; i < WATERFALL_CELLS; i++)
        ilap_buffer_puts(&bar, i == from || (i > from && i < to) ? cell : " ");
    return ilap_buffer_text(&bar);
}

static void add_row(ilap_table *t, const json_t *variant, const json_t *phase, double scale_ns) {
    ilap_add_text(t, "", phrase_name(t->arena, phase), style_of(phase));
    ilap_add_time(t, "median", ilap_get_number(phase, "median_ns"));
    ilap_add_time(t, "min", ilap_get_number(phase, "min_ns"));
    ilap_add_time(t, "p90", ilap_get_number(phase, "p90_ns"));
    ilap_add_figure(t, "share", ilap_phrase_share(t->arena, ilap_get_number(phase, "share")));
    ilap_add_cell(t, "",
                  (ilap_cell){.text = phrase_bar(t->arena, phase, scale_ns),
                              .style = style_of(phase),
                              .is_drawing = true});
    ilap_add_text(t, "", phrase_remarks(t->arena, variant, phase), ILAP_DIM);
    ilap_end_row(t);
}

static void say_phases(ilap_page *page, const json_t *variant, double scale_ns) {
    ilap_table t = {.arena = page->text.arena};
    ILAP_EACH_JSON (phase, ilap_get(variant, "phases")) add_row(&t, variant, phase, scale_ns);
    ilap_add_text(&t, "", "end to end", ILAP_BOLD);
    ilap_add_time(&t, "median", ilap_get_number(variant, "latency_ns.median"));
    ilap_add_time(&t, "min", ilap_get_number(variant, "latency_ns.min"));
    ilap_add_time(&t, "p90", ilap_get_number(variant, "latency_ns.p90"));
    ilap_add_figure(&t, "share", "100.0%");
    ilap_end_row(&t);
    ilap_say_title(page, ilap_phrase_label(t.arena, variant));
    ilap_say_grid(page, &t.grid);
    const char *key;
    json_t *value;
    json_object_foreach (ilap_get(variant, "model.target") ? ilap_get(variant, "notes") : NULL, key,
                         value) {
        ilap_say(page, ILAP_DIM, "%s: ", key);
        ilap_say(page, ILAP_PLAIN, "%s", json_string_value(value));
        ilap_end_line(page);
    }
}

static void say_changes(ilap_page *page, const json_t *variant) {
    ilap_table t = {.arena = page->text.arena};
    ILAP_EACH_JSON (change, ilap_get(variant, "phase_changes")) {
        /* One that only the baseline has comes last, away from the phase that it lies within. */
        const json_t *within = ilap_get(change, "within");
        const char *outer =
            ilap_get_number(change, "ns") == 0
                ? json_string_value(json_array_get(within, json_array_size(within) - 1))
                : NULL;
        ilap_add_text(&t, "",
                      outer
                          ? ilap_format(t.arena, "%s, in %s", ilap_get_text(change, "name"), outer)
                          : phrase_name(t.arena, change),
                      style_of(change));
        ilap_add_change_cells(&t, variant, change);
        ilap_end_row(&t);
    }
    if (!t.grid.count) return;
    ilap_say_title(page, ilap_format(t.arena, "%s against %s, averaged over all calls",
                                     ilap_get_text(variant, "name"),
                                     ilap_get_text(variant, "speedup.baseline")));
    ilap_say_grid(page, &t.grid);
}

static const char *phrase_place(ilap_arena *arena, const json_t *phase) {
    const char *name = ilap_get_text(phase, "name");
    return ilap_is(phase, "kind", "gap") ? ilap_format(arena, "the gap '%s'", name) : name;
}

static void say_cause(ilap_page *page, const json_t *variant) {
    const json_t *largest = NULL;
    ILAP_EACH_JSON (change, ilap_get(variant, "phase_changes")) {
        bool is_sure = ilap_is(change, "verdict", "faster") || ilap_is(change, "verdict", "slower");
        /* An inner phase that has nearly all of its parent's change is the better answer. */
        double weight = ilap_get(change, "within") ? 1.1 : 1;
        if (is_sure && !ilap_is(change, "kind", "mark") &&
            (!largest || weight * fabs(ilap_get_number(change, "change_ns.value")) >
                             fabs(ilap_get_number(largest, "change_ns.value"))))
            largest = change;
    }
    ilap_say(page, ILAP_PLAIN, "%s: ", ilap_get_text(variant, "name"));
    if (largest) {
        ilap_say(page, ILAP_PLAIN, "the largest change is in ");
        ilap_say(page, ILAP_BOLD, "%s", phrase_place(page->text.arena, largest));
        ilap_say(page, ILAP_PLAIN, ", %s.",
                 ilap_phrase_time(page->text.arena,
                                  ilap_get_estimate(ilap_get(largest, "change_ns"), "value"),
                                  true));
    } else {
        ilap_say(page, ILAP_PLAIN, "no phase has clearly changed.");
    }
    ilap_end_line(page);
}

static void say_largest(ilap_page *page, const json_t *variant) {
    const json_t *largest = NULL;
    double gaps = 0;
    ILAP_EACH_JSON (phase, ilap_get(variant, "phases")) {
        if (ilap_is(phase, "kind", "gap")) gaps += ilap_get_number(phase, "share");
        if (ilap_is(phase, "kind", "span") && !ilap_get(phase, "within") &&
            (!largest || ilap_get_number(phase, "share") > ilap_get_number(largest, "share")))
            largest = phase;
    }
    if (!largest) return;
    ilap_say(page, ILAP_PLAIN, "%s: ", ilap_get_text(variant, "name"));
    ilap_say(page, ILAP_BOLD, "%s", ilap_get_text(largest, "name"));
    ilap_say(page, ILAP_PLAIN, " is %s of a call, and %s is in no phase.",
             ilap_phrase_share(page->text.arena, ilap_get_number(largest, "share")),
             ilap_phrase_share(page->text.arena, gaps));
    ilap_end_line(page);
}

void ilap_say_phase_summary(ilap_page *page, const json_t *result) {
    ilap_say_summary(page, result);
    ILAP_EACH_JSON (variant, ilap_get(result, "variants"))
        (ilap_get(variant, "phase_changes") ? say_cause : say_largest)(page, variant);
}

void ilap_say_phase_tables(ilap_page *page, const json_t *result, bool verbose) {
    const json_t *variants = ilap_get(result, "variants");
    double scale_ns = 1;
    ILAP_EACH_JSON (variant, variants)
        ILAP_EACH_JSON (phase, ilap_get(variant, "phases"))
            scale_ns = fmax(scale_ns, ilap_get_number(phase, "end_ns"));
    (void)verbose;
    ILAP_EACH_JSON (variant, variants)
        if (ilap_variant_is_ok(variant)) say_phases(page, variant, scale_ns);
    ILAP_EACH_JSON (variant, variants) say_changes(page, variant);
    ilap_say_answers(page, result);
}
