#include "render/html/curves.h"

#include <math.h>

#include "render/text/phrases.h"

bool ilap_cover_curves(ilap_chart *chart, const ilap_result *result,
                       const ilap_plotted_curve *curves) {
    bool has_zero = false;
    for (size_t i = 0; i < result->variants.count; i++)
        ILAP_EACH (point, &curves[i]) {
            has_zero |= point->x == 0;
            if (point->x > 0) ilap_axis_cover(&chart->x, point->x);
            ilap_axis_cover(&chart->y, point->time_ns.value / 1.1);
            ilap_axis_cover(&chart->y, point->time_ns.value * 1.1);
        }
    if (has_zero && chart->x.low > 1) chart->x.zero_at = chart->x.low / 4;
    if (has_zero) ilap_axis_cover(&chart->x, chart->x.zero_at);
    return chart->y.has_data;
}

void ilap_open_curves(ilap_chart *chart, const ilap_result *result,
                      const ilap_plotted_curve *curves, bool may_be_log) {
    ilap_arena *arena = chart->out->arena;
    ilap_axis_finish(arena, &chart->x, true);
    ilap_axis_finish(arena, &chart->y, may_be_log);
    for (size_t i = 0; i < result->variants.count; i++)
        if (curves[i].count)
            ilap_add_key(chart, i, ilap_phrase_label(arena, &result->variants.items[i]));
    ilap_open_plane(chart);
}

void ilap_close_curves(ilap_chart *chart, const ilap_result *result,
                       const ilap_plotted_curve *curves) {
    ilap_arena *arena = chart->out->arena;
    for (size_t i = 0; i < result->variants.count; i++)
        ILAP_EACH (point, &curves[i]) {
            if (point > curves[i].items && isfinite(point->line_ns))
                ilap_draw_line(chart, ilap_format(arena, "%s curve", ilap_colour_of(arena, i)),
                               point[-1].x, point[-1].line_ns, point->x, point->line_ns);
            ilap_draw_point(chart, i, point->x, point->time_ns,
                            ilap_format(arena, "%s: %s", result->variants.items[i].name,
                                        ilap_phrase_time(arena, point->time_ns, false)));
        }
    ilap_close_plane(chart);
}
