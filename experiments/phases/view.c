#include "experiments/phases/view.h"

#include <math.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "experiments/phases/changes.h"
#include "experiments/phases/figures.h"
#include "render/html/chart.h"
#include "render/text/phrases.h"
#include "render/text/summary.h"
#include "render/text/table.h"

/* An overlap is mentioned from this share of its phase on. */
#define NOTABLE_OVERLAP 0.01

enum { WATERFALL_CELLS = 28 };
/* A phase repeats if it occurs more often than this in a call, on average. */
#define ONCE 1.005

static const char *phrase_remarks(ilap_arena *arena, const ilap_variant_result *variant,
                                  const ilap_phase *phase) {
    ilap_strings remarks = {0};
    const char *since = phase->id.since;
    double repeats = phase->repeats, present = phase->calls / variant->latency_ns.count;
    if (phase->id.kind == ILAP_MARK)
        ILAP_PUSH(arena, &remarks,
                  ilap_format(arena, "from the start of %s", since ? since : "the call"));
    if (repeats > ONCE)
        ILAP_PUSH(arena, &remarks,
                  ilap_format(arena, "%.4g times a call", round(100 * repeats) / 100));
    if (present < 1)
        ILAP_PUSH(arena, &remarks,
                  ilap_format(arena, "in %.3g%% of calls", floor(1000 * present) / 10));
    if (phase->other_thread) ILAP_PUSH(arena, &remarks, "other thread");
    if (phase->overlap_ns > NOTABLE_OVERLAP * phase->mean_ns)
        ILAP_PUSH(
            arena, &remarks,
            ilap_format(arena, "%s overlaps", ilap_phrase_duration(arena, phase->overlap_ns)));
    return ilap_join(arena, &remarks, ", ");
}

/* From its first start to its last end. One that repeats fills only a part of that, and is shaded.
 */
static const char *phrase_bar(ilap_arena *arena, const ilap_phase *phase, double scale_ns) {
    double from = fmin(round(phase->start_ns / scale_ns * WATERFALL_CELLS), WATERFALL_CELLS - 1);
    double to = fmin(round(phase->end_ns / scale_ns * WATERFALL_CELLS), WATERFALL_CELLS);
    bool is_brief = phase->median_ns < scale_ns / WATERFALL_CELLS / 2;
    const char *cell = phase->id.kind == ILAP_MARK  ? "◆"
                       : is_brief                   ? "·"
                       : phase->id.kind == ILAP_GAP ? "░"
                       : phase->repeats > ONCE      ? "▒"
                                                    : "█";
    ilap_buffer bar = {.arena = arena};
    for (int i = 0; i < WATERFALL_CELLS; i++)
        ilap_buffer_puts(&bar, i == from || (i > from && i < to) ? cell : " ");
    return ilap_buffer_text(&bar);
}

static void add_row(ilap_table *t, const ilap_variant_result *variant, const ilap_phase *phase,
                    double scale_ns) {
    ilap_add_text(t, "", ilap_phrase_phase(t->arena, &phase->id), ilap_style_of_phase(&phase->id));
    ilap_add_time(t, "median", phase->median_ns);
    ilap_add_time(t, "min", phase->min_ns);
    ilap_add_time(t, "p90", phase->p90_ns);
    ilap_add_figure(t, "share", ilap_phrase_share(t->arena, phase->share));
    ilap_add_cell(t, "",
                  (ilap_cell){.text = phrase_bar(t->arena, phase, scale_ns),
                              .style = ilap_style_of_phase(&phase->id),
                              .is_drawing = true});
    ilap_add_text(t, "", phrase_remarks(t->arena, variant, phase), ILAP_DIM);
    ilap_end_row(t);
}

static void say_phases(ilap_page *page, const ilap_variant_result *variant, double scale_ns) {
    ilap_table t = {.arena = page->text.arena};
    ILAP_EACH (phase, &ilap_phases_of(variant)->phases) add_row(&t, variant, phase, scale_ns);
    ilap_add_text(&t, "", "end to end", ILAP_BOLD);
    ilap_add_time(&t, "median", variant->latency_ns.median.value);
    ilap_add_time(&t, "min", variant->latency_ns.min);
    ilap_add_time(&t, "p90", variant->latency_ns.p90);
    ilap_add_figure(&t, "share", "100.0%");
    ilap_end_row(&t);
    ilap_say_title(page, ilap_phrase_label(t.arena, variant));
    ilap_say_grid(page, &t.grid);
    ILAP_EACH (note, &variant->notes) {
        if (!variant->model.target) break;
        ilap_say(page, ILAP_DIM, "%s: ", note->name);
        ILAP_SAY_LINE(page, ILAP_PLAIN, "%s", note->text);
    }
}

static void say_largest(ilap_page *page, const ilap_variant_result *variant) {
    const ilap_phase *largest = NULL;
    double gaps = 0;
    ILAP_EACH (phase, &ilap_phases_of(variant)->phases) {
        if (phase->id.kind == ILAP_GAP) gaps += phase->share;
        if (phase->id.kind == ILAP_SPAN && !phase->id.within.items &&
            (!largest || phase->share > largest->share))
            largest = phase;
    }
    if (!largest) return;
    ilap_say(page, ILAP_PLAIN, "%s: ", variant->name);
    ilap_say(page, ILAP_BOLD, "%s", largest->id.name);
    ILAP_SAY_LINE(page, ILAP_PLAIN, " is %s of a call, and %s is in no phase.",
                  ilap_phrase_share(page->text.arena, largest->share),
                  ilap_phrase_share(page->text.arena, gaps));
}

static void say_summary(ilap_page *page, const ilap_result *result) {
    ilap_say_summary(page, result);
    ILAP_EACH (variant, &result->variants)
        if (ilap_phases_of(variant)->phase_changes.items)
            ilap_say_changed_phase(page, result, variant);
        else
            say_largest(page, variant);
}

static void say_tables(ilap_page *page, const ilap_result *result, bool verbose) {
    double scale_ns = 1;
    ILAP_EACH (variant, &result->variants)
        ILAP_EACH (phase, &ilap_phases_of(variant)->phases)
            scale_ns = fmax(scale_ns, phase->end_ns);
    (void)verbose;
    ILAP_EACH (variant, &result->variants)
        if (ilap_variant_is_ok(variant)) say_phases(page, variant, scale_ns);
    ILAP_EACH (variant, &result->variants) ilap_say_phase_changes(page, variant);
    ilap_say_answers(page, result);
}

static void plot_phase(ilap_chart *chart, const ilap_phase *phase, const char *colour) {
    ilap_arena *arena = chart->out->arena;
    const char *name = phase->id.name, *since = phase->id.since;
    bool is_mark = phase->id.kind == ILAP_MARK, repeats = phase->repeats > ONCE;
    if (is_mark)
        name = ilap_format(arena, "%s, from the start of %s", name, since ? since : "the call");
    else if (repeats)
        name = ilap_format(arena, "%s ×%.4g", name, phase->repeats);
    if (phase->id.kind == ILAP_GAP) colour = "level";
    ilap_open_row(chart, name, phase->id.within.count, 22);
    if (is_mark)
        ilap_draw_estimate(chart, colour, (ilap_estimate){phase->start_ns, NAN, NAN});
    else
        ilap_draw_bar(chart, ilap_format(arena, "%s%s", colour, repeats ? " pale" : ""),
                      phase->start_ns, phase->end_ns);
    ilap_close_row(chart, ilap_phrase_part(arena, phase->median_ns, phase->share));
}

static void plot_waterfall(ilap_buffer *out, const ilap_result *result) {
    ilap_chart chart = {out, {ILAP_AXIS_TIME, "time from the start of a call"}};
    ILAP_EACH (variant, &result->variants)
        ILAP_EACH (phase, &ilap_phases_of(variant)->phases)
            ilap_axis_cover(&chart.x, phase->end_ns);
    if (!chart.x.has_data) return;
    ilap_axis_cover(&chart.x, 0);
    ilap_axis_finish(out->arena, &chart.x, false);
    ilap_open_figure(
        &chart, "Where a call goes",
        "Median times. Grey is time in no phase, and a pale bar spans the repeats of one.");
    ILAP_EACH (variant, &result->variants) {
        if (!ilap_phases_of(variant)->phases.items) continue;
        ilap_add_subheading(
            &chart,
            ilap_format(out->arena, "%s: %s", ilap_phrase_label(out->arena, variant),
                        ilap_format_duration(out->arena, variant->latency_ns.median.value)));
        ILAP_EACH (phase, &ilap_phases_of(variant)->phases)
            plot_phase(&chart, phase,
                       ilap_colour_of(out->arena, ILAP_INDEX(variant, &result->variants)));
    }
    ilap_close_rows(&chart);
}

static void add_plots(ilap_buffer *out, const ilap_result *result) {
    ILAP_EACH (variant, &result->variants) ilap_plot_phase_changes(out, variant);
    plot_waterfall(out, result);
}

const ilap_view ilap_phases_view = {
    .title = "Phases",
    .tables = say_tables,
    .csv = {"variants", ILAP_VARIANT_COLUMNS "total_ns=latency_ns.median error", "phases",
            "phase=name kind within since median_ns min_ns p90_ns mean_ns share calls repeats "
            "start_ns end_ns overlap_ns"},
    .summary = say_summary,
    .plots = add_plots};
