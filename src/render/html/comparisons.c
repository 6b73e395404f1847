#include "render/html/comparisons.h"

#include <math.h>

#include "core/stats/summary.h"
#include "render/html/chart.h"
#include "render/text/phrases.h"

enum { MOST_CHANGES = 12 };

static const char *class_of(ilap_verdict verdict) {
    return verdict == ILAP_FASTER ? "faster" : verdict == ILAP_SLOWER ? "slower" : "level";
}

typedef struct {
    const char *label;
    ilap_speedup speedup; /* absent for a baseline */
} speedup_row;
typedef ILAP_LIST(speedup_row) speedup_rows;

static speedup_rows list_speedups(ilap_arena *arena, const ilap_result *result) {
    speedup_rows rows = {0};
    ILAP_EACH (row, &result->comparisons)
        if (row->speedup.baseline)
            ILAP_PUSH(arena, &rows,
                      {ilap_format(arena, "%s, %s", row->name, row->measure), row->speedup});
    ILAP_EACH (variant, &result->variants)
        if (ilap_baseline_name(variant) || ilap_is_a_baseline(result, variant))
            ILAP_PUSH(arena, &rows,
                      {ilap_phrase_label(arena, variant), ilap_like_speedup(variant)});
    return rows;
}

void ilap_plot_speedups(ilap_buffer *out, const ilap_result *result, const char *title) {
    speedup_rows rows = list_speedups(out->arena, result);
    double margin = ilap_margin_of(result);
    ilap_chart chart = {out, {ILAP_AXIS_RATIO, "speedup: the baseline's median over this one's"}};
    ILAP_EACH (row, &rows) {
        ilap_estimate ratio = row->speedup.ratio;
        /* A very wide interval runs off the edge, and leaves the others their room. */
        ilap_axis_cover(&chart.x, fmax(ratio.low, ratio.value / 3));
        ilap_axis_cover(&chart.x, fmin(ratio.high, ratio.value * 3));
    }
    if (!chart.x.has_data) return;
    ilap_axis_cover(&chart.x, 1 - fmin(2 * margin, 0.5));
    ilap_axis_cover(&chart.x, 1 + 2 * margin);
    ilap_axis_finish(out->arena, &chart.x, true);
    ilap_open_figure(&chart, title,
                     ilap_format(out->arena,
                                 "Further right is faster. Whiskers are 95%% intervals that hold "
                                 "together; the band is the %g%% that counts as the same.",
                                 100 * margin));
    ILAP_EACH (row, &rows) {
        const ilap_speedup *speedup = &row->speedup;
        ilap_open_row(&chart, row->label, 0, 30);
        ilap_draw_band(&chart, "band", 1 / (1 + margin), 1 + margin);
        ilap_draw_rule(&chart, "edge", 1);
        ilap_draw_estimate(&chart, class_of(speedup->verdict),
                           speedup->baseline ? speedup->ratio : (ilap_estimate){1, NAN, NAN});
        ilap_close_row(&chart, speedup->baseline
                                   ? ilap_format(out->arena, "%s %s",
                                                 ilap_phrase_speedup(out->arena, speedup->ratio),
                                                 ilap_verdict_names[speedup->verdict])
                                   : "baseline");
    }
    ilap_close_rows(&chart);
}

void ilap_plot_changes(ilap_buffer *out, const ilap_variant_result *variant, const char *part,
                       const ilap_labelled_changes *changes) {
    ilap_chart chart = {out, {ILAP_AXIS_TIME, "change in one call"}};
    if (!changes->count) return;
    size_t *order = ILAP_RANK(out->arena, changes, change.change_ns.value),
           shown = ILAP_MIN(changes->count, MOST_CHANGES);
    const char *cut =
        shown < changes->count
            ? ilap_format(out->arena, " These are the largest %zu of %zu.", shown, changes->count)
            : "";
    double reach = 2 * fabs(changes->items[order[0]].change.change_ns.value);
    ilap_axis_cover(&chart.x, 0);
    for (size_t i = 0; i < shown; i++) {
        ilap_estimate ns = changes->items[order[i]].change.change_ns;
        ilap_axis_cover(&chart.x, ns.value);
        ilap_axis_cover(&chart.x, ns.low < -reach ? -reach : ns.low);
        ilap_axis_cover(&chart.x, ns.high > reach ? reach : ns.high);
    }
    ilap_axis_finish(out->arena, &chart.x, false);
    ilap_open_figure(
        &chart, ilap_format(out->arena, "What changed, by %s", part),
        ilap_format(out->arena,
                    "%s against %s. Left of the line saves time, and grey is small or unclear.%s",
                    variant->name, ilap_baseline_name(variant), cut));
    for (size_t i = 0; i < shown; i++) {
        const ilap_change *change = &changes->items[order[i]].change;
        ilap_open_row(&chart, changes->items[order[i]].label, 0, 26);
        ilap_draw_bar(&chart, ilap_format(out->arena, "%s pale", class_of(change->verdict)), 0,
                      change->change_ns.value);
        ilap_draw_rule(&chart, "edge", 0);
        ilap_draw_estimate(&chart, class_of(change->verdict), change->change_ns);
        ilap_close_row(&chart, ilap_phrase_time(out->arena, change->change_ns, true));
    }
    ilap_close_rows(&chart);
}
