#include "experiments/phases/view.h"

#include <math.h>

#include "core/base/groups.h"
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

enum { WATERFALL_CELLS = 25 };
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
    return ilap_phrase_list(arena, &remarks, ", ");
}

/* Where a phase's bar starts, as a share of the call. Each is as long as its share, and they lie
 * end to end in the order that they start, within the phase that holds them. */
static double *place_bars(ilap_arena *arena, const ilap_variant_result *variant) {
    const ilap_phases *own = ilap_phases_of(variant);
    size_t count = own->phases.count;
    double *starts = ILAP_NEW(arena, double, count), *next = ILAP_NEW(arena, double, count + 1);
    for (size_t i = 0; i < count; i++) {
        const ilap_phase *phase = &own->phases.items[i];
        size_t depth = ILAP_MIN(phase->id.within.count, i);
        if (phase->id.kind == ILAP_MARK) {
            starts[i] = phase->start_ns / variant->latency_ns.median.value;
            continue;
        }
        starts[i] = next[depth + 1] = next[depth];
        next[depth] += fmax(phase->share, 0);
    }
    return starts;
}

static const char *phrase_bar(ilap_arena *arena, const ilap_phase *phase, double start) {
    double share = fmin(fmax(phase->share, 0), 1), cells = round(share * WATERFALL_CELLS),
           from = fmin(round(fmax(start, 0) * WATERFALL_CELLS), WATERFALL_CELLS - fmax(cells, 1));
    const char *cell = phase->id.kind == ILAP_MARK  ? "◆"
                       : cells == 0                 ? "·"
                       : phase->id.kind == ILAP_GAP ? "░"
                                                    : "█";
    ilap_buffer bar = {.arena = arena};
    for (int i = 0; i < WATERFALL_CELLS; i++)
        ilap_buffer_puts(&bar, i == from || (i > from && i < from + cells) ? cell : " ");
    return ilap_buffer_text(&bar);
}

static void add_times(ilap_table *t, const ilap_phase *phase) {
    ilap_add_time(t, "median", phase->median_ns);
    ilap_add_time(t, "mean", phase->mean_ns);
    ilap_set_need(t, ILAP_USEFUL);
    ilap_add_time(t, "min", phase->min_ns);
    ilap_set_need(t, ILAP_DETAIL);
    ilap_add_time(t, "p90", phase->p90_ns);
    ilap_set_need(t, ILAP_DETAIL);
    ilap_add_figure(t, "share", ilap_phrase_share(t->arena, phase->share));
}

static void say_phases(ilap_page *page, const ilap_variant_result *variant) {
    ilap_table t = {.arena = page->text.arena};
    const double *start = place_bars(t.arena, variant);
    const ilap_times *call = &variant->latency_ns;
    ilap_groups remarks = {0};
    ILAP_EACH (phase, &ilap_phases_of(variant)->phases) {
        ilap_style style = ilap_style_of_phase(&phase->id);
        ilap_add_text(&t, "", ilap_phrase_phase(t.arena, &phase->id), style);
        add_times(&t, phase);
        ilap_add_cell(&t, "",
                      (ilap_cell){phrase_bar(t.arena, phase, *start++), style, .is_drawing = true});
        ilap_set_need(&t, ILAP_WANTED);
        ilap_end_row(&t);
        ilap_add_to_group(t.arena, &remarks, phrase_remarks(t.arena, variant, phase),
                          phase->id.name);
    }
    ilap_add_text(&t, "", "end to end", ILAP_BOLD);
    add_times(&t, &(ilap_phase){.median_ns = call->median.value,
                                .min_ns = call->min,
                                .p90_ns = call->p90,
                                .mean_ns = call->mean,
                                .share = 1});
    ilap_end_row(&t);
    ilap_say_title(page, ilap_phrase_label(t.arena, variant));
    ilap_say_grid(page, &t.grid);
    ILAP_EACH (remark, &remarks) {
        ilap_say_label(page, ILAP_DIM, ilap_join(t.arena, &remark->names, ", "));
        ILAP_SAY_LINE(page, ILAP_DIM, "%s", remark->text);
    }
    ILAP_EACH (note, &variant->notes) {
        if (!variant->model.target) break;
        ilap_say_label(page, ILAP_DIM, note->name);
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

/* Where variants are compared, what changed is the answer, and each one's own phases are detail. */
static void say_tables(ilap_page *page, const ilap_result *result) {
    bool has_changes = false;
    ILAP_EACH (variant, &result->variants) {
        has_changes |= ilap_phases_of(variant)->phase_changes.count > 0;
        ilap_say_phase_changes(page, variant);
    }
    ILAP_EACH (variant, &result->variants) {
        bool is_in_changes = ilap_phases_of(variant)->phase_changes.count ||
                             (has_changes && ilap_is_a_baseline(result, variant));
        if (ilap_variant_is_ok(variant) && (ilap_shows_detail(page) || !is_in_changes))
            say_phases(page, variant);
    }
    ilap_say_main_table_if_compared(page, result);
}

static void plot_phase(ilap_chart *chart, const ilap_phase *phase, double start, double call_ns,
                       const char *colour) {
    ilap_arena *arena = chart->out->arena;
    const char *name = phase->id.name, *since = phase->id.since;
    bool is_mark = phase->id.kind == ILAP_MARK;
    if (is_mark)
        name = ilap_format(arena, "%s, from the start of %s", name, since ? since : "the call");
    else if (phase->repeats > ONCE)
        name = ilap_format(arena, "%s ×%.4g", name, phase->repeats);
    if (phase->id.kind == ILAP_GAP) colour = "level";
    ilap_open_row(chart, name, phase->id.within.count, 22);
    if (is_mark)
        ilap_draw_estimate(chart, colour, (ilap_estimate){start * call_ns, NAN, NAN});
    else
        ilap_draw_bar(chart, colour, start * call_ns, (start + phase->share) * call_ns);
    ilap_close_row(
        chart,
        ilap_phrase_part(arena, is_mark ? phase->median_ns : phase->share * call_ns, phase->share));
}

static void plot_waterfall(ilap_buffer *out, const ilap_result *result) {
    ilap_chart chart = {out, {ILAP_AXIS_TIME, "time within a call, on average"}};
    ILAP_EACH (variant, &result->variants)
        if (ilap_phases_of(variant)->phases.count)
            ilap_axis_cover(&chart.x, variant->latency_ns.mean);
    if (!chart.x.has_data) return;
    ilap_axis_cover(&chart.x, 0);
    ilap_axis_finish(out->arena, &chart.x, false);
    ilap_open_figure(&chart, "Where a call goes",
                     "Each phase's share of the mean call, in the order that they start. Grey is "
                     "time in no phase.");
    ILAP_EACH (variant, &result->variants) {
        const double *start = place_bars(out->arena, variant);
        double call_ns = variant->latency_ns.mean;
        if (!ilap_phases_of(variant)->phases.items) continue;
        ilap_add_subheading(&chart, ilap_format(out->arena, "%s: %s",
                                                ilap_phrase_label(out->arena, variant),
                                                ilap_format_duration(out->arena, call_ns)));
        ILAP_EACH (phase, &ilap_phases_of(variant)->phases)
            plot_phase(&chart, phase, *start++, call_ns,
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
