#include "render/html/sweeps.h"

#include <math.h>

#include "core/base/groups.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/stats/summary.h"
#include "measures/measure.h"
#include "render/html/chart.h"
#include "render/text/measures.h"
#include "render/text/phrases.h"
#include "render/text/requests.h"
#include "render/text/sweep.h"

/* Up to this many values of a setting are each a tick. */
enum { MOST_OWN_TICKS = 8 };

typedef struct {
    double x;
    ilap_estimate y;
    const char *name;
} dot;
typedef ILAP_LIST(dot) curve;

/* NaN unless it was measured, at a number that is not below 0. */
static double value_of(const ilap_variant_result *variant, const char *setting) {
    const char *text = ilap_pairs_find(&variant->sweep.point, setting);
    double value;
    return ilap_variant_is_ok(variant) && text && ilap_parse_real(text, &value, &(ilap_error){0}) &&
                   value >= 0
               ? value
               : NAN;
}

/* Each once, rising. */
static ilap_numbers list_values(ilap_arena *arena, const ilap_result *result, const char *setting) {
    ilap_numbers values = {0};
    ILAP_EACH (variant, &result->variants) {
        double value = value_of(variant, setting);
        bool is_new = isfinite(value);
        ILAP_EACH (known, &values) is_new &= *known != value;
        if (is_new) ILAP_PUSH(arena, &values, value);
    }
    if (values.count) ilap_sort(values.items, values.count);
    return values;
}

static void draw_curve(ilap_chart *chart, size_t index, const curve *dots, const char *unit) {
    ilap_arena *arena = chart->out->arena;
    const size_t *order = ILAP_RANK(arena, dots, x);
    for (size_t i = 0; i < dots->count; i++) {
        const dot *own = &dots->items[order[i]], *last = &dots->items[order[i - (i > 0)]];
        if (i)
            ilap_draw_line(chart, ilap_format(arena, "%s curve", ilap_colour_of(arena, index)),
                           last->x, last->y.value, own->x, own->y.value);
        ilap_draw_point(
            chart, index, own->x, own->y,
            ilap_format(arena, "%s: %s", own->name, ilap_phrase_figure(arena, own->y, unit)));
    }
}

/* The swept values themselves, less those whose labels would touch. */
static void tick_values(ilap_arena *arena, ilap_axis *axis, const ilap_numbers *values) {
    enum { LEAST_PERCENT_APART = 12 };
    axis->ticks.count = 0;
    ILAP_EACH (value, values)
        if (!axis->ticks.count ||
            ilap_axis_percent(axis, *value) -
                    ilap_axis_percent(axis, axis->ticks.items[axis->ticks.count - 1]) >=
                LEAST_PERCENT_APART)
            ILAP_PUSH(arena, &axis->ticks, *value);
}

static void plot_measure(ilap_buffer *out, const ilap_result *result, const char *setting,
                         const char *name, const char *title) {
    ilap_arena *arena = out->arena;
    ilap_measure measure;
    if (!ilap_find_measure(arena, name, &measure, &(ilap_error){0})) return;
    ilap_chart chart = {
        out,
        {ILAP_AXIS_COUNT, ilap_phrase_swept(setting)},
        {measure.unit == ILAP_NANOSECONDS ? ILAP_AXIS_TIME : ILAP_AXIS_COUNT, title}};
    ilap_groups groups = {0};
    ILAP_EACH (variant, &result->variants)
        if (isfinite(value_of(variant, setting)) &&
            isfinite(ilap_figure_of(variant, &measure).value))
            ilap_add_to_group(arena, &groups,
                              ilap_name_without(arena, variant, &(ilap_strings){&setting, 1, 0}),
                              variant->name);
    size_t shown = ILAP_MIN(groups.count, ILAP_COLOURS);
    curve *curves = ILAP_NEW(arena, curve, shown);
    for (size_t i = 0; i < shown; i++)
        ILAP_EACH (member, &groups.items[i].names) {
            const ilap_variant_result *variant = ilap_find_variant(result, *member);
            dot own = {value_of(variant, setting), ilap_figure_of(variant, &measure),
                       ilap_phrase_label(arena, variant)};
            ILAP_PUSH(arena, &curves[i], own);
            ilap_axis_cover(&chart.x, own.x);
            ilap_axis_cover(&chart.y, own.y.value / 1.1);
            ilap_axis_cover(&chart.y, own.y.value * 1.1);
        }
    if (!chart.y.has_data || chart.x.low == chart.x.high) return;
    ilap_numbers values = list_values(arena, result, setting);
    ilap_axis_finish(arena, &chart.x, true);
    if (values.count <= MOST_OWN_TICKS) tick_values(arena, &chart.x, &values);
    if (!chart.x.is_log) ilap_axis_cover(&chart.y, 0);
    ilap_axis_finish(arena, &chart.y, chart.x.is_log);
    ilap_open_figure(
        &chart, ilap_format(arena, "%s by %s", name, chart.x.title),
        shown < groups.count
            ? ilap_format(arena, "With 95%% intervals. These are the first %zu of %zu curves.",
                          shown, groups.count)
            : "With 95% intervals.");
    for (size_t i = 0; i < shown; i++) ilap_add_key(&chart, i, groups.items[i].text);
    ilap_open_plane(&chart);
    for (size_t i = 0; i < shown; i++)
        draw_curve(&chart, i, &curves[i], ilap_unit_names[measure.unit]);
    ilap_close_plane(&chart);
}

void ilap_plot_sweep(ilap_buffer *out, const ilap_result *result) {
    ilap_sweep sweep = ilap_find_sweep(out->arena, result);
    const char *across = NULL;
    size_t most = 1;
    bool counts_items = false;
    ILAP_EACH (setting, &sweep.settings) {
        size_t count = list_values(out->arena, result, *setting).count;
        if (count > most) across = *setting, most = count;
    }
    if (!across) return;
    ILAP_EACH (variant, &result->variants) counts_items |= ilap_counts_items(variant);
    plot_measure(out, result, across, "tokens_per_second", "tokens a second");
    plot_measure(out, result, across, "median", "time of one call");
    if (counts_items) plot_measure(out, result, across, "items_per_second", "items a second");
}
