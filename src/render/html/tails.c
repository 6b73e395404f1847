#include "render/html/tails.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/text.h"
#include "measures/measure.h"
#include "render/html/chart.h"
#include "render/text/measures.h"
#include "render/text/phrases.h"

typedef struct {
    const char *label;
    size_t colour;
    ilap_estimate ns;
    const ilap_figure_change *change; /* may be NULL */
} row;

typedef struct {
    ilap_measure measure;
    ILAP_LIST(row) rows;
} group;
typedef ILAP_LIST(group) groups;

static void add_rows(ilap_arena *arena, const ilap_result *result, group *g) {
    ILAP_EACH (variant, &result->variants) {
        const ilap_figure *figure = ilap_find_figure(&variant->measures, g->measure.name);
        ilap_estimate ns = figure ? figure->estimate : ilap_figure_of(variant, &g->measure);
        if (isfinite(ns.value))
            ILAP_PUSH(arena, &g->rows,
                      {ilap_phrase_label(arena, variant), ILAP_INDEX(variant, &result->variants),
                       ns, figure ? &figure->change : NULL});
    }
    ILAP_EACH (compared, &result->comparisons) {
        const ilap_figure *figure = ilap_find_figure(&compared->measures, g->measure.name);
        if (!figure || !figure->change.baseline) continue;
        ILAP_PUSH(
            arena, &g->rows,
            {ilap_format(arena, "%s, old", compared->name), 0, {figure->change.from, NAN, NAN}});
        ILAP_PUSH(
            arena, &g->rows,
            {ilap_format(arena, "%s, new", compared->name), 1, figure->estimate, &figure->change});
    }
}

/* The mean has a probability of 0, and so comes first among these. */
static int by_probability(const void *left, const void *right) {
    const group *a = left, *b = right;
    return (a->measure.probability > b->measure.probability) -
           (a->measure.probability < b->measure.probability);
}

static groups list_groups(ilap_arena *arena, const ilap_result *result) {
    static const char *const usual[] = {"median", "mean", "p90", "p99"};
    ilap_strings names = {0}, asked = ilap_list_asked_measures(arena, result);
    groups all = {0};
    for (size_t i = 0; i < ILAP_COUNT(usual); i++) ILAP_PUSH(arena, &names, usual[i]);
    ILAP_EACH (name, &asked) ilap_push_unique(arena, &names, *name);
    ILAP_EACH (name, &names) {
        group g = {0};
        ilap_error ignored;
        if (!ilap_find_measure(arena, *name, &g.measure, &ignored) ||
            g.measure.observed != ILAP_CALLS || g.measure.unit != ILAP_NANOSECONDS)
            continue;
        add_rows(arena, result, &g);
        if (g.rows.count) ILAP_PUSH(arena, &all, g);
    }
    if (all.count) qsort(all.items + 1, all.count - 1, sizeof(group), by_probability);
    return all;
}

void ilap_plot_tails(ilap_buffer *out, const ilap_result *result) {
    ilap_arena *arena = out->arena;
    groups all = list_groups(arena, result);
    ilap_chart chart = {out, {ILAP_AXIS_TIME, "time of a call"}};
    if (all.count <= 2) return;
    ILAP_EACH (g, &all)
        ILAP_EACH (r, &g->rows) {
            /* A very wide interval runs off the edge, and leaves the others their room. */
            ilap_axis_cover(&chart.x, r->ns.value);
            ilap_axis_cover(&chart.x, fmax(r->ns.low, r->ns.value / 3));
            ilap_axis_cover(&chart.x, fmin(r->ns.high, r->ns.value * 3));
        }
    ilap_axis_finish(arena, &chart.x, true);
    ilap_open_figure(&chart, "Tails",
                     "Further left is faster. One call in 100 takes longer than p99. Whiskers are "
                     "95% intervals.");
    ILAP_EACH (g, &all) {
        ilap_add_subheading(&chart, g->measure.name);
        ILAP_EACH (r, &g->rows) {
            const char *words = ilap_phrase_figure(arena, r->ns, "ns");
            if (r->change && r->change->baseline)
                words = ilap_format(arena, "%s %s", words,
                                    ilap_change_verdict_names[r->change->verdict]);
            ilap_open_row(&chart, r->label, 0, 22);
            ilap_draw_estimate(&chart, ilap_colour_of(arena, r->colour), r->ns);
            ilap_close_row(&chart, words);
        }
    }
    ilap_close_rows(&chart);
}
