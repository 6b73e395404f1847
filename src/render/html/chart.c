#include "render/html/chart.h"

#include <math.h>

#include "render/text/escape.h"

static double across(const ilap_chart *chart, double x) { return ilap_axis_percent(&chart->x, x); }

static double down(const ilap_chart *chart, double y) {
    return 100 - ilap_axis_percent(&chart->y, y);
}

static const char *escaped(const ilap_chart *chart, const char *text) {
    return ilap_html(chart->out->arena, text);
}

static void add_line(ilap_chart *chart, const char *class, double x1, double y1, double x2,
                     double y2) {
    ilap_buffer_printf(
        chart->out, "<line class=\"%s\" x1=\"%.2f%%\" y1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"%.2f%%\"/>",
        class, x1, y1, x2, y2);
}

const char *ilap_colour_of(ilap_arena *arena, size_t index) {
    return ilap_format(arena, "c%zu", index % ILAP_COLOURS);
}

void ilap_open_figure(ilap_chart *chart, const char *title, const char *caption) {
    ilap_buffer_printf(chart->out,
                       "<figure><figcaption><h2>%s</h2><p class=\"dim\">%s</p></figcaption>\n",
                       escaped(chart, title), escaped(chart, caption));
}

void ilap_draw_rule(ilap_chart *chart, const char *class, double x) {
    add_line(chart, class, across(chart, x), 0, across(chart, x), 100);
}

static void add_box(ilap_chart *chart, const char *class, double from, double to, int margin) {
    double left = fmin(across(chart, from), across(chart, to));
    ilap_buffer_printf(
        chart->out, "<rect class=\"%s\" x=\"%.2f%%\" width=\"%.2f%%\" y=\"%d%%\" height=\"%d%%\"/>",
        class, left, fmax(fabs(across(chart, to) - across(chart, from)), 0.25), margin,
        100 - 2 * margin);
}

void ilap_draw_bar(ilap_chart *chart, const char *class, double from, double to) {
    add_box(chart, class, from, to, 18);
}

void ilap_draw_band(ilap_chart *chart, const char *class, double from, double to) {
    add_box(chart, class, from, to, 0);
}

void ilap_draw_estimate(ilap_chart *chart, const char *class, ilap_estimate estimate) {
    ilap_buffer_printf(chart->out, "<g class=\"%s\">", class);
    if (ilap_has_interval(estimate)) {
        double low = across(chart, estimate.low), high = across(chart, estimate.high);
        add_line(chart, "whisker", low, 50, high, 50);
        if (estimate.low >= chart->x.low) add_line(chart, "whisker", low, 28, low, 72);
        if (estimate.high <= chart->x.high) add_line(chart, "whisker", high, 28, high, 72);
    }
    ilap_buffer_printf(chart->out, "<circle cx=\"%.2f%%\" cy=\"50%%\" r=\"4\"/></g>",
                       across(chart, estimate.value));
}

void ilap_draw_path(ilap_chart *chart, const char *class, int width, int height, const char *path) {
    ilap_buffer_printf(chart->out,
                       "<svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\"><path class=\"%s\" "
                       "d=\"%s\"/></svg>",
                       width, height, class, path);
}

void ilap_open_row(ilap_chart *chart, const char *label, size_t depth, int height_px) {
    ilap_buffer_printf(
        chart->out,
        "<div class=\"row\"><div class=\"label\" style=\"padding-left:%zuem\">%s</div><svg "
        "class=\"track\" height=\"%d\" aria-hidden=\"true\">",
        ILAP_MIN(depth, 6), escaped(chart, label), height_px);
    ILAP_EACH (tick, &chart->x.ticks) ilap_draw_rule(chart, "grid", *tick);
}

void ilap_close_row(ilap_chart *chart, const char *words) {
    ilap_buffer_printf(chart->out, "</svg><div class=\"words\">%s</div></div>\n",
                       escaped(chart, words));
}

void ilap_add_subheading(ilap_chart *chart, const char *text) {
    ilap_buffer_printf(chart->out, "<h3>%s</h3>\n", escaped(chart, text));
}

static const char *phrase_title(const ilap_chart *chart, const ilap_axis *axis) {
    return ilap_format(chart->out->arena, "%s%s", escaped(chart, axis->title),
                       axis->is_log ? " (log scale)" : "");
}

static void add_x_axis(ilap_chart *chart) {
    ilap_buffer_puts(chart->out, "<svg class=\"track axis\" height=\"42\">");
    add_line(chart, "edge", 0, 0, 100, 0);
    ILAP_EACH (tick, &chart->x.ticks)
        ilap_buffer_printf(chart->out, "<text x=\"%.2f%%\" y=\"17\">%s</text>",
                           across(chart, *tick),
                           ilap_axis_label(chart->out->arena, &chart->x, *tick));
    ilap_buffer_printf(chart->out, "<text x=\"50%%\" y=\"37\">%s</text></svg>",
                       phrase_title(chart, &chart->x));
}

void ilap_close_rows(ilap_chart *chart) {
    ilap_buffer_puts(chart->out, "<div class=\"row\">");
    add_x_axis(chart);
    ilap_buffer_puts(chart->out, "</div></figure>\n");
}

static void add_marker(ilap_chart *chart, size_t index, double x, double y, const char *words) {
    static const char *const shapes[ILAP_COLOURS] = {"M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
                                                     "M-4-4h8v8h-8z",
                                                     "M0-5L5 4H-5z",
                                                     "M0-5L5 0L0 5L-5 0z",
                                                     "M0 5L5-4H-5z",
                                                     "M-5 0L4-5V5z",
                                                     "M5 0L-4-5V5z"};
    ilap_buffer_printf(
        chart->out,
        "<svg x=\"%.2f%%\" y=\"%.2f%%\"><path class=\"%s\" d=\"%s\"><title>%s</title></path></svg>",
        x, y, ilap_colour_of(chart->out->arena, index), shapes[index % ILAP_COLOURS],
        escaped(chart, words));
}

void ilap_add_key(ilap_chart *chart, size_t index, const char *name) {
    ilap_buffer_puts(chart->out,
                     "<span class=\"key\"><svg width=\"14\" height=\"12\" aria-hidden=\"true\">");
    add_marker(chart, index, 50, 50, name);
    ilap_buffer_printf(chart->out, "</svg> %s</span>\n", escaped(chart, name));
}

void ilap_open_plane(ilap_chart *chart) {
    ilap_buffer_printf(chart->out,
                       "<p class=\"upright dim\">%s</p><div class=\"plane\"><svg class=\"track\" "
                       "height=\"240\" role=\"img\" aria-label=\"%s by %s\">",
                       phrase_title(chart, &chart->y), escaped(chart, chart->y.title),
                       escaped(chart, chart->x.title));
    ILAP_EACH (tick, &chart->y.ticks) {
        add_line(chart, "grid", 0, down(chart, *tick), 100, down(chart, *tick));
        ilap_buffer_printf(
            chart->out, "<text class=\"beside\" x=\"-8\" y=\"%.2f%%\" dy=\"4\">%s</text>",
            down(chart, *tick), ilap_axis_label(chart->out->arena, &chart->y, *tick));
    }
}

void ilap_draw_line(ilap_chart *chart, const char *class, double x1, double y1, double x2,
                    double y2) {
    add_line(chart, class, across(chart, x1), down(chart, y1), across(chart, x2), down(chart, y2));
}

void ilap_draw_point(ilap_chart *chart, size_t index, double x, ilap_estimate y,
                     const char *words) {
    if (ilap_has_interval(y))
        ilap_draw_line(
            chart,
            ilap_format(chart->out->arena, "%s range", ilap_colour_of(chart->out->arena, index)), x,
            y.low, x, y.high);
    add_marker(chart, index, across(chart, x), down(chart, y.value), words);
}

void ilap_close_plane(ilap_chart *chart) {
    ilap_buffer_puts(chart->out, "</svg>");
    add_x_axis(chart);
    ilap_buffer_puts(chart->out, "</div></figure>\n");
}
