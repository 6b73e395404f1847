#include "render/html/sizes.h"

#include "core/base/text.h"
#include "render/html/chart.h"
#include "render/html/dots.h"
#include "render/text/phrases.h"

static bool is_shown(const ilap_result *result, const ilap_variant_result *variant,
                     const char *unit) {
    return ILAP_INDEX(variant, &result->variants) < ILAP_COLOURS && variant->requests.timed.count &&
           ilap_variant_is_ok(variant) && (!unit || ilap_equal(variant->requests.unit, unit));
}

static void draw_requests(ilap_chart *chart, const ilap_variant_result *variant, size_t index) {
    ilap_dots dots = ilap_begin_dots(chart);
    ILAP_EACH (timed, &variant->requests.timed) ilap_add_dot(&dots, timed->size, timed->median_ns);
    ilap_draw_dots(&dots, index);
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
            draw_requests(&chart, variant, ILAP_INDEX(variant, &result->variants));
    ilap_close_plane(&chart);
}
