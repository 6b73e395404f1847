#include "render/html/samples.h"

#include <math.h>
#include <stdint.h>

#include "measures/samples.h"
#include "render/html/chart.h"
#include "render/text/phrases.h"

/* Samples are binned, so a page's size does not grow with their number. */
enum { BINS = 120, COLUMNS = 360, ROWS = 80, MOST_LAUNCH_MARKS = 200 };

/* Up to each variant's p99, or its largest where it has too few for one: a stall would otherwise
 * squeeze all else into a corner. */
static bool cover_times(ilap_axis *axis, const ilap_result *result, size_t most_variants) {
    ILAP_EACH (variant, &result->variants) {
        if (ILAP_INDEX(variant, &result->variants) == most_variants) break;
        ilap_axis_cover(axis, variant->latency_ns.min);
        ilap_axis_cover(axis, fmin(fmin(variant->latency_ns.max, 1.05 * variant->latency_ns.p99),
                                   4 * variant->latency_ns.median.value));
    }
    return axis->has_data;
}

static size_t cell_of(const ilap_axis *axis, double value, size_t cells) {
    return (size_t)fmin(ilap_axis_percent(axis, value) / 100 * (double)cells, (double)cells - 1);
}

static void draw_histogram(ilap_chart *chart, const ilap_variant_result *variant,
                           const char *colour) {
    ilap_arena arena = {0};
    ilap_numbers samples = ilap_read_samples(&arena, variant);
    ilap_buffer path = {.arena = &arena};
    double counts[BINS] = {0}, most = 1;
    ILAP_EACH (sample, &samples) most = fmax(most, ++counts[cell_of(&chart->x, *sample, BINS)]);
    for (int bin = 0; bin < BINS; bin++)
        if (counts[bin] > 0)
            ilap_buffer_printf(&path, "M%d 100v-%.0fh1V100z", bin,
                               fmax(90 * counts[bin] / most, 3));
    ilap_draw_path(chart, colour, BINS, 100, ilap_buffer_text(&path));
    ilap_arena_free(&arena);
}

void ilap_plot_histograms(ilap_buffer *out, const ilap_result *result, const char *title) {
    ilap_chart chart = {out, {ILAP_AXIS_TIME, "time of one call"}};
    if (!cover_times(&chart.x, result, SIZE_MAX)) return;
    ilap_axis_finish(out->arena, &chart.x, true);
    ilap_open_figure(&chart, title,
                     "How many calls took each time. The line is the median, and the last bin "
                     "holds any slower calls.");
    ILAP_EACH (variant, &result->variants) {
        ilap_estimate median = variant->latency_ns.median;
        if (isnan(median.value)) continue;
        ilap_open_row(&chart, ilap_phrase_label(out->arena, variant), 0, 52);
        draw_histogram(&chart, variant,
                       ilap_colour_of(out->arena, ILAP_INDEX(variant, &result->variants)));
        ilap_draw_rule(&chart, "median", median.value);
        ilap_close_row(&chart, ilap_phrase_time(out->arena, median, false));
    }
    ilap_close_rows(&chart);
}

/* Covers the times at which a variant's calls began; or with `cells`, sets those that they fall in.
 */
static void walk_calls(ilap_chart *chart, const ilap_variant_result *variant, bool *cells) {
    double now_ns = 0;
    ILAP_EACH (launch, &variant->launches)
        ILAP_EACH (block, &launch->blocks) {

            now_ns = fmax(block->start_ns, now_ns);
            ILAP_EACH (sample, &block->samples_ns) {
                if (cells)
                    cells[cell_of(&chart->x, now_ns, COLUMNS) * ROWS +
                          cell_of(&chart->y, *sample, ROWS)] = true;
                now_ns += *sample;
            }
            if (!cells) ilap_axis_cover(&chart->x, now_ns);
        }
}

static void draw_calls(ilap_chart *chart, const ilap_variant_result *variant, const char *colour) {
    ilap_arena arena = {0};
    bool *cells = ILAP_NEW(&arena, bool, (size_t)COLUMNS *ROWS);
    ilap_buffer path = {.arena = &arena};
    walk_calls(chart, variant, cells);
    for (int cell = 0, run; cell < COLUMNS * ROWS; cell += run + 1) {
        for (run = 0; cells[cell] && (cell + run + 1) % ROWS && cells[cell + run + 1];) run++;
        if (cells[cell])
            ilap_buffer_printf(&path, "M%d %dv%d", cell / ROWS, ROWS - cell % ROWS, -run);
    }
    ilap_draw_path(chart, ilap_format(&arena, "%s dots", colour), COLUMNS, ROWS,
                   ilap_buffer_text(&path));
    ilap_arena_free(&arena);
}

static void mark_launches(ilap_chart *chart, const ilap_result *result) {
    for (size_t launch = 0; launch < MOST_LAUNCH_MARKS; launch++) {
        double start_ns = NAN;
        ILAP_EACH (variant, &result->variants)
            if (launch < variant->launches.count && variant->launches.items[launch].blocks.count)
                start_ns = fmin(start_ns, variant->launches.items[launch].blocks.items[0].start_ns);
        if (isfinite(start_ns)) ilap_draw_rule(chart, "level dashed", start_ns);
    }
}

void ilap_plot_calls_over_time(ilap_buffer *out, const ilap_result *result) {
    ilap_chart chart = {
        out, {ILAP_AXIS_TIME, "time into the run"}, {ILAP_AXIS_TIME, "time of one call"}};
    if (result->source || !cover_times(&chart.y, result, ILAP_COLOURS)) return;
    ilap_axis_cover(&chart.x, 0);
    ILAP_EACH (variant, &result->variants) walk_calls(&chart, variant, NULL);
    ilap_axis_finish(out->arena, &chart.x, false);
    ilap_axis_finish(out->arena, &chart.y, true);
    ilap_open_figure(
        &chart, "Over time",
        ilap_format(
            out->arena,
            "Each dashed line starts the timing of a launch, in fresh processes. Slower calls are "
            "drawn at the top edge.%s",
            result->variants.count > ILAP_COLOURS
                ? ilap_format(out->arena, " Only the first %d variants are shown.", ILAP_COLOURS)
                : ""));
    ILAP_EACH (variant, &result->variants)
        if (ILAP_INDEX(variant, &result->variants) < ILAP_COLOURS && ilap_variant_is_ok(variant))
            ilap_add_key(&chart, ILAP_INDEX(variant, &result->variants),
                         ilap_phrase_label(out->arena, variant));
    ilap_open_plane(&chart);
    mark_launches(&chart, result);
    ILAP_EACH (variant, &result->variants)
        if (ILAP_INDEX(variant, &result->variants) < ILAP_COLOURS && ilap_variant_is_ok(variant))
            draw_calls(&chart, variant,
                       ilap_colour_of(out->arena, ILAP_INDEX(variant, &result->variants)));
    ilap_close_plane(&chart);
}
