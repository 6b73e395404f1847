#include "history/plots.h"

#include "core/base/text.h"
#include "history/arrange.h"
#include "history/events.h"
#include "render/html/chart.h"
#include "render/html/dots.h"
#include "render/text/measures.h"
#include "render/text/phrases.h"

/* With more points than this, they are plain dots. */
enum { MOST_PLOTS = 40, MOST_MARKERS = 120 };

static ilap_estimate scaled(const ilap_history_series *series, ilap_estimate figure) {
    double scale = !series->baseline && ilap_equal(series->unit, "bytes") ? 0x1p-20 : 1;
    return (ilap_estimate){figure.value * scale, figure.low * scale, figure.high * scale};
}

static ilap_axis choose_axis(ilap_arena *arena, const ilap_history_series *series) {
    if (series->baseline)
        return (ilap_axis){ILAP_AXIS_RATIO, ilap_format(arena, "%s over that of %s",
                                                        series->measure, series->baseline)};
    if (ilap_equal(series->unit, "ns")) return (ilap_axis){ILAP_AXIS_TIME, series->measure};
    const char *unit = ilap_equal(series->unit, "bytes") ? "MiB" : series->unit;
    bool needs_unit = unit && !ilap_equal(unit, "per_second") && !ilap_equal(unit, "factor");
    return (ilap_axis){ILAP_AXIS_COUNT, needs_unit
                                            ? ilap_format(arena, "%s in %s", series->measure, unit)
                                            : series->measure};
}

static const char *phrase_point(ilap_arena *arena, const ilap_history_series *series,
                                const ilap_history_point *point) {
    ilap_buffer text = {.arena = arena};
    ilap_buffer_printf(&text, "%s: %s", point->created,
                       ilap_phrase_figure(arena, point->figure, series->unit));
    if (point->commit)
        ilap_buffer_printf(&text, ", commit %s", ilap_phrase_commit(arena, point->commit));
    if (point->label) ilap_buffer_printf(&text, ", %s", point->label);
    return text.data;
}

static const char *phrase_changes(ilap_arena *arena, const ilap_history_series *series) {
    ilap_strings changes = {0};
    for (size_t i = series->changes.count; i-- > 0;)
        ILAP_PUSH(
            arena, &changes,
            ilap_format(arena, "%s on %s",
                        ilap_phrase_value(arena, series->changes.items[i].change.value, "ratio"),
                        ilap_phrase_when(arena, series, series->changes.items[i].index)));
    return changes.count ? ilap_format(arena, "It changed by %s.", ilap_phrase_few(arena, &changes))
           : series->shared_changes.count ? "It moved only together with what is paired with it."
                                          : "No lasting change was found.";
}

static void draw_levels(ilap_chart *chart, const ilap_history_series *series) {
    const ilap_history_point *points = series->points.items;
    for (size_t first = 0, end; first < series->points.count; first = end) {
        double level = scaled(series, (ilap_estimate){points[first].level}).value;
        for (end = first + 1;
             end < series->points.count && points[end].level == points[first].level;)
            end++;
        if (isfinite(level) && end - first > 1)
            ilap_draw_line(chart, "median", (double)first + 0.5, level, (double)end + 0.5, level);
    }
    ILAP_EACH (change, &series->changes)
        ilap_draw_rule(chart, change->verdict == ILAP_FASTER ? "faster dashed" : "slower dashed",
                       change->index + 0.5);
}

static void plot_series(ilap_buffer *out, const ilap_result *history,
                        const ilap_history_series *series) {
    ilap_arena *arena = out->arena;
    double count = (double)series->points.count;
    ilap_chart chart = {
        out,
        {ILAP_AXIS_WHOLE, ilap_format(arena, "results %s",
                                      ilap_phrase_days(arena, series->points.items->created,
                                                       ilap_point_of(series, count - 1)->created))},
        choose_axis(arena, series)};
    ILAP_EACH (point, &series->points) {
        double value = scaled(series, ilap_followed_in(series, point)).value;
        ilap_axis_cover(&chart.y, value / 1.05);
        ilap_axis_cover(&chart.y, value * 1.05);
    }
    if (!chart.y.has_data) return;
    ilap_axis_cover(&chart.x, 1);
    ilap_axis_cover(&chart.x, count);
    ilap_axis_finish(arena, &chart.x, false);
    ilap_axis_finish(arena, &chart.y, true);
    ilap_open_figure(&chart,
                     ilap_format(arena, "%s: %s", ilap_phrase_series(arena, history, series, true),
                                 ilap_phrase_series_measure(arena, series)),
                     ilap_format(arena, "%s Each dot is a result, and each line a level.",
                                 phrase_changes(arena, series)));
    ilap_open_plane(&chart);
    ilap_dots dots = ilap_begin_dots(&chart);
    ILAP_EACH (point, &series->points) {
        ilap_estimate y = scaled(series, ilap_followed_in(series, point));
        double x = (double)ILAP_INDEX(point, &series->points) + 1;
        if (count > MOST_MARKERS)
            ilap_add_dot(&dots, x, y.value);
        else if (isfinite(y.value))
            ilap_draw_point(&chart, 0, x, y, phrase_point(arena, series, point));
    }
    ilap_draw_dots(&dots, 0);
    draw_levels(&chart, series);
    ilap_close_plane(&chart);
}

void ilap_plot_history(ilap_buffer *out, const ilap_result *history) {
    size_t wanted = 0;
    for (int changed = 1; changed >= 0; changed--)
        ILAP_EACH (series, &history->series) {
            bool is_first =
                series == history->series.items || !ilap_is_same_subject(series - 1, series);
            if ((series->changes.count > 0) == changed && (changed || is_first || series->asked) &&
                series->points.count > 1 && wanted++ < MOST_PLOTS)
                plot_series(out, history, series);
        }
    if (wanted > MOST_PLOTS)
        ilap_buffer_printf(out, "<p class=\"dim\">%zu more series are in the table alone.</p>\n",
                           wanted - MOST_PLOTS);
}
