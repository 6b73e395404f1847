#include "base/units.h"
#include "html/chart.h"
#include "html/plots.h"
#include "report/phrases.h"
#include "result/json.h"

#include <math.h>

enum { MOST_OPERATORS = 8 };

/* False if no variant has the list. The axis runs to the longest call. */
static bool open_parts(ilap_chart *chart, const json_t *result, const char *list,
                       const char *longest) {
    ILAP_EACH_JSON (variant, ilap_get(result, "variants"))
        ILAP_EACH_JSON (part, ilap_get(variant, list))
            ilap_axis_cover(&chart->x, ilap_get_number(part, longest));
    if (!chart->x.has_data) return false;
    ilap_axis_cover(&chart->x, 0);
    ilap_axis_finish(chart->out->arena, &chart->x, false);
    return true;
}

static const char *phrase_part(ilap_arena *arena, double ns, double share) {
    return isfinite(share) ? ilap_format(arena, "%s · %s", ilap_format_duration(arena, ns),
                                         ilap_phrase_share(arena, share))
                           : ilap_format_duration(arena, ns);
}

static void plot_phase(ilap_chart *chart, const json_t *phase, const char *colour) {
    ilap_arena *arena = chart->out->arena;
    double start_ns = ilap_get_number(phase, "start_ns"), end_ns = ilap_get_number(phase, "end_ns");
    const char *name = ilap_get_text(phase, "name"), *since = ilap_get_text(phase, "since");
    bool is_mark = ilap_is(phase, "kind", "mark"),
         repeats = ilap_get_number(phase, "repeats") > 1.005;
    if (is_mark)
        name = ilap_format(arena, "%s, from the start of %s", name, since ? since : "the call");
    else if (repeats)
        name = ilap_format(arena, "%s ×%.4g", name, ilap_get_number(phase, "repeats"));
    if (ilap_is(phase, "kind", "gap")) colour = "level";
    ilap_open_row(chart, name, json_array_size(ilap_get(phase, "within")), 22);
    if (is_mark)
        ilap_draw_estimate(chart, colour, (ilap_estimate){start_ns, NAN, NAN});
    else
        ilap_draw_bar(chart, ilap_format(arena, "%s%s", colour, repeats ? " pale" : ""), start_ns,
                      end_ns);
    ilap_close_row(chart, phrase_part(arena, ilap_get_number(phase, "median_ns"),
                                      ilap_get_number(phase, "share")));
}

void ilap_plot_waterfall(ilap_buffer *out, const json_t *result) {
    ilap_chart chart = {out, {ILAP_AXIS_TIME, "time from the start of a call"}};
    if (!open_parts(&chart, result, "phases", "end_ns")) return;
    ilap_open_figure(
        &chart, "Where a call goes",
        "Median times. Grey is time in no phase, and a pale bar spans the repeats of one.");
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        if (!ilap_get(variant, "phases")) continue;
        ilap_add_subheading(
            &chart, ilap_format(out->arena, "%s: %s", ilap_phrase_label(out->arena, variant),
                                ilap_format_duration(
                                    out->arena, ilap_get_number(variant, "latency_ns.median"))));
        ILAP_EACH_JSON (phase, ilap_get(variant, "phases"))
            plot_phase(&chart, phase, ilap_colour_of(out->arena, variant_index));
    }
    ilap_close_rows(&chart);
}

static void plot_share(ilap_chart *chart, const char *name, const char *colour, double ns,
                       double call_ns) {
    ilap_open_row(chart, name, 0, 22);
    ilap_draw_bar(chart, colour, 0, ns);
    ilap_close_row(chart, phrase_part(chart->out->arena, ns, ns / call_ns));
}

void ilap_plot_operators(ilap_buffer *out, const json_t *result) {
    ilap_chart chart = {out, {ILAP_AXIS_TIME, "time in one profiled call"}};
    if (!open_parts(&chart, result, "profile.operators", "ns")) return;
    ilap_open_figure(&chart, "Time by operator",
                     "As the runtime's profiler saw it, with warm-ups left out.");
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        double call_ns = ilap_get_number(variant, "profile.call_ns"), others_ns = 0;
        if (isnan(call_ns)) continue;
        ilap_add_subheading(&chart, ilap_phrase_label(out->arena, variant));
        ILAP_EACH_JSON (op, ilap_get(variant, "profile.operators")) {
            if (op_index < MOST_OPERATORS)
                plot_share(&chart, ilap_get_text(op, "name"),
                           ilap_colour_of(out->arena, variant_index), ilap_get_number(op, "ns"),
                           call_ns);
            else
                others_ns += ilap_get_number(op, "ns");
        }
        if (others_ns > 0) plot_share(&chart, "other operators", "level", others_ns, call_ns);
        plot_share(&chart, "in no node", "level",
                   ilap_get_number(variant, "profile.unaccounted_ns"), call_ns);
    }
    ilap_close_rows(&chart);
}
