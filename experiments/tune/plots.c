#include "experiments/tune/plots.h"

#include <math.h>

#include "core/base/text.h"
#include "core/stats/summary.h"
#include "experiments/tune/changes.h"
#include "experiments/tune/effects.h"
#include "render/html/chart.h"

#define MEBIBYTE 0x1p20

static void plot_effects(ilap_buffer *out, const ilap_tune_record *tune) {
    ilap_arena *arena = out->arena;
    ilap_effects effects = ilap_list_effects(arena, tune);
    const size_t *order = ILAP_RANK(arena, &effects, worst_loss);
    ilap_chart chart = {out,
                        {ILAP_AXIS_RATIO, ilap_format(arena, "times worse in %s", tune->goal)}};
    ILAP_EACH (own, &effects)
        ILAP_EACH (effect, &own->values) ilap_axis_cover(&chart.x, effect->loss);
    if (!chart.x.has_data) return;
    ilap_axis_cover(&chart.x, 1.1);
    ilap_axis_finish(arena, &chart.x, true);
    ilap_open_figure(
        &chart, "Which settings mattered",
        "The best candidate with each value, against the best with the chosen one. These are "
        "rough figures from the search.");
    for (size_t i = 0; i < effects.count; i++) {
        const ilap_setting_effects *own = &effects.items[order[i]];
        ilap_add_subheading(&chart, own->setting);
        ILAP_EACH (effect, &own->values) {
            ilap_open_row(&chart, effect->value, 1, 22);
            if (effect->loss > 1) ilap_draw_bar(&chart, "slower pale", 1, effect->loss);
            ilap_draw_rule(&chart, "edge", 1);
            if (!isnan(effect->loss))
                ilap_draw_estimate(&chart, effect->is_best ? "faster" : "level",
                                   (ilap_estimate){effect->loss, NAN, NAN});
            ilap_close_row(&chart, ilap_phrase_effect(arena, tune, effect));
        }
    }
    ilap_close_rows(&chart);
}

/* In the order that they are drawn, so that the last lie on top. */
typedef enum { OTHER, BEYOND, USUAL, CHOSEN, ROLES } role;
static const struct {
    const char *name;
    size_t colour;
} roles[] = {{"others", 0}, {"beyond a limit", 3}, {"the default", 6}, {"the best", 1}};

static role role_of(const ilap_tune_record *tune, const ilap_candidate *own) {
    if (own == tune->candidates.items) return USUAL;
    if (ilap_equal(own->name, tune->best)) return CHOSEN;
    return own->status == ILAP_BEYOND_LIMITS ? BEYOND : OTHER;
}

static double throughput_of(const ilap_candidate *own) { return own->items_per_second; }
static double memory_of(const ilap_candidate *own) { return own->memory_bytes / MEBIBYTE; }

static void plot_trade(ilap_buffer *out, const ilap_tune_record *tune, const char *title,
                       const char *caption, const char *axis,
                       double (*height_of)(const ilap_candidate *)) {
    ilap_chart chart = {out, {ILAP_AXIS_TIME, "median of a call"}, {ILAP_AXIS_COUNT, axis}};
    bool has_role[ROLES] = {0};
    ILAP_EACH (own, &tune->candidates) {
        if (!(own->median_ns > 0 && height_of(own) > 0)) continue;
        ilap_axis_cover(&chart.x, own->median_ns);
        ilap_axis_cover(&chart.y, height_of(own));
        has_role[role_of(tune, own)] = true;
    }
    if (!chart.x.has_data) return;
    ilap_axis_cover(&chart.y, 0);
    ilap_axis_finish(out->arena, &chart.x, true);
    ilap_axis_finish(out->arena, &chart.y, false);
    ilap_open_figure(&chart, title, caption);
    for (size_t r = ROLES; r-- > 0;)
        if (has_role[r]) ilap_add_key(&chart, roles[r].colour, roles[r].name);
    ilap_open_plane(&chart);
    for (role r = OTHER; r < ROLES; r++)
        ILAP_EACH (own, &tune->candidates)
            if (role_of(tune, own) == r && own->median_ns > 0 && height_of(own) > 0)
                ilap_draw_point(&chart, roles[r].colour, own->median_ns,
                                (ilap_estimate){height_of(own), NAN, NAN},
                                ilap_phrase_candidate(out->arena, tune, own));
    ilap_close_plane(&chart);
}

void ilap_plot_search(ilap_buffer *out, const ilap_result *result) {
    const ilap_tune_record *tune = &result->tune;
    if (!(tune->tried > 1)) return;
    plot_effects(out, tune);
    plot_trade(out, tune, "Latency against throughput",
               "Each mark is a candidate, roughly; point at one for its settings. Up and left is "
               "better.",
               "items a second", throughput_of);
    plot_trade(out, tune, "Latency against memory", "Down and left is better.",
               "peak memory in MiB", memory_of);
}
