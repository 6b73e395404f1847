#include "html/chart.h"
#include "html/plots.h"
#include "report/phrases.h"
#include "result/json.h"

#include <math.h>

typedef struct {
    const char *points, *x_key;
    const char *line_key; /* what the line passes through */
} curve;

static void draw_curves(ilap_chart *chart, const json_t *result, const curve *c) {
    ilap_arena *arena = chart->out->arena;
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        const json_t *last = NULL;
        ILAP_EACH_JSON (point, ilap_get(variant, c->points)) {
            double x = ilap_get_number(point, c->x_key);
            ilap_estimate y = ilap_get_estimate(ilap_get(point, "latency_ns"), "median");
            if (last && ilap_get(point, c->line_key))
                ilap_draw_line(chart,
                               ilap_format(arena, "%s curve", ilap_colour_of(arena, variant_index)),
                               ilap_get_number(last, c->x_key), ilap_get_number(last, c->line_key),
                               x, ilap_get_number(point, c->line_key));
            /* Bisecting has too few trials for an interval worth its ink. */
            if (ilap_get(point, "bisects")) y.low = y.high = NAN;
            ilap_draw_point(chart, variant_index, x, y,
                            ilap_format(arena, "%s: %s", ilap_get_text(variant, "name"),
                                        ilap_phrase_time(arena, y, false)));
            last = point;
        }
    }
}

/* False if no variant has points. */
static bool cover(ilap_chart *chart, const json_t *result, const curve *c) {
    bool has_zero = false;
    ILAP_EACH_JSON (variant, ilap_get(result, "variants"))
        ILAP_EACH_JSON (point, ilap_get(variant, c->points)) {
            double x = ilap_get_number(point, c->x_key),
                   y = ilap_get_number(point, "latency_ns.median");
            has_zero |= x == 0;
            if (x > 0) ilap_axis_cover(&chart->x, x);
            ilap_axis_cover(&chart->y, y / 1.1);
            ilap_axis_cover(&chart->y, y * 1.1);
        }
    if (has_zero && chart->x.low > 1) chart->x.zero_at = chart->x.low / 4;
    if (has_zero) ilap_axis_cover(&chart->x, chart->x.zero_at);
    return chart->y.has_data;
}

static void open_curves(ilap_chart *chart, const json_t *result, const curve *c, bool may_be_log) {
    ilap_axis_finish(chart->out->arena, &chart->x, true);
    ilap_axis_finish(chart->out->arena, &chart->y, may_be_log);
    ILAP_EACH_JSON (variant, ilap_get(result, "variants"))
        if (ilap_get(variant, c->points))
            ilap_add_key(chart, variant_index, ilap_phrase_label(chart->out->arena, variant));
    ilap_open_plane(chart);
}

void ilap_plot_idle(ilap_buffer *out, const json_t *result) {
    static const curve c = {"idle.points", "pause_ns", "latency_ns.median"};
    ilap_chart chart = {
        out, {ILAP_AXIS_TIME, "pause before the call"}, {ILAP_AXIS_TIME, "time of the call"}};
    if (!cover(&chart, result, &c)) return;
    ilap_axis_cover(&chart.y, 0);
    ILAP_EACH_JSON (variant, ilap_get(result, "variants"))
        ilap_axis_cover(&chart.y, ilap_get_number(variant, "latency_ns.median"));
    ilap_open_figure(
        &chart, "After a pause",
        "Medians with 95% intervals. A dashed line is the warm time, and a band marks a cliff.");
    open_curves(&chart, result, &c, false);
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        const char *colour = ilap_colour_of(out->arena, variant_index);
        double warm_ns = ilap_get_number(variant, "latency_ns.median");
        if (ilap_get(variant, "idle.cliff.low_ns"))
            ilap_draw_band(&chart, ilap_format(out->arena, "%s pale", colour),
                           ilap_get_number(variant, "idle.cliff.low_ns"),
                           ilap_get_number(variant, "idle.cliff.high_ns"));
        if (isfinite(warm_ns))
            ilap_draw_line(&chart, ilap_format(out->arena, "%s dashed", colour), chart.x.low,
                           warm_ns, chart.x.high, warm_ns);
    }
    draw_curves(&chart, result, &c);
    ilap_close_plane(&chart);
}

void ilap_plot_dispatch(ilap_buffer *out, const json_t *result) {
    static const curve c = {"dispatch.points", "nodes", "fitted_ns"};
    ilap_chart chart = {
        out, {ILAP_AXIS_COUNT, "nodes in the graph"}, {ILAP_AXIS_TIME, "time of one graph"}};
    if (!cover(&chart, result, &c)) return;
    ilap_open_figure(&chart, "The fit",
                     "Medians with 95% intervals. The line is a fixed cost for the graph plus a "
                     "cost for each node.");
    open_curves(&chart, result, &c, true);
    draw_curves(&chart, result, &c);
    ilap_close_plane(&chart);
}
