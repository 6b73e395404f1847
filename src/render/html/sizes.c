#include "render/html/sizes.h"

#include <math.h>

#include "core/base/text.h"
#include "render/html/chart.h"
#include "render/text/phrases.h"

/* Requests that fall in one cell are one dot, so the page stays small however many there are. */
enum { COLUMNS = 300, ROWS = 120 };

static bool is_shown(const ilap_result *result, const ilap_variant_result *variant,
                     const char *unit) {
    return ILAP_INDEX(variant, &result->variants) < ILAP_COLOURS && variant->requests.timed.count &&
           ilap_variant_is_ok(variant) && (!unit || ilap_equal(variant->requests.unit, unit));
}

static void draw_requests(ilap_chart *chart, const ilap_variant_result *variant,
                          const char *colour) {
    ilap_arena arena = {0};
    bool *drawn = ILAP_NEW(&arena, bool, (size_t)(COLUMNS + 1) * (ROWS + 1));
    ilap_buffer path = {.arena = &arena};
    ILAP_EACH (timed, &variant->requests.timed) {
        int column = (int)lround(ilap_axis_percent(&chart->x, timed->size) / 100 * COLUMNS),
            row = (int)lround(ilap_axis_percent(&chart->y, timed->median_ns) / 100 * ROWS);
        if (!drawn[column * (ROWS + 1) + row])
            ilap_buffer_printf(&path, "M%d %dv0", column, ROWS - row);
        drawn[column * (ROWS + 1) + row] = true;
    }
    ilap_draw_path(chart, ilap_format(&arena, "%s dots", colour), COLUMNS, ROWS,
                   ilap_buffer_text(&path));
    ilap_arena_free(&arena);
}

void ilap_plot_sizes(ilap_buffer *out, const ilap_result *result) {
    ilap_chart chart = {out, {ILAP_AXIS_COUNT}, {ILAP_AXIS_TIME, "time of one call"}};
    const char *unit = NULL;
    ILAP_EACH (variant, &result->variants) {
        if (!is_shown(result, variant, unit)) continue;
        unit = variant->requests.unit;
        ILAP_EACH (timed, &variant->requests.timed) {
            ilap_axis_cover(&chart.x, timed->size);
            ilap_axis_cover(&chart.y, timed->median_ns);
        }
    }
    if (!unit || chart.x.low == chart.x.high) return;
    chart.x.title = ilap_format(out->arena, "size in %s", unit);
    ilap_axis_finish(out->arena, &chart.x, true);
    ilap_axis_finish(out->arena, &chart.y, true);
    ilap_open_figure(
        &chart, "Time against size",
        "Each dot is the median of one request, or of one batch at the size of its longest.");
    ILAP_EACH (variant, &result->variants)
        if (is_shown(result, variant, unit))
            ilap_add_key(&chart, ILAP_INDEX(variant, &result->variants),
                         ilap_phrase_label(out->arena, variant));
    ilap_open_plane(&chart);
    ILAP_EACH (variant, &result->variants)
        if (is_shown(result, variant, unit))
            draw_requests(&chart, variant,
                          ilap_colour_of(out->arena, ILAP_INDEX(variant, &result->variants)));
    ilap_close_plane(&chart);
}
