#include "html/chart.h"
#include "html/plots.h"
#include "report/phrases.h"
#include "result/json.h"

#include <math.h>

enum { MOST_CHANGES = 12 };

static const char *class_of(const json_t *judged) {
    return ilap_is(judged, "verdict", "faster")   ? "faster"
           : ilap_is(judged, "verdict", "slower") ? "slower"
                                                  : "level";
}

void ilap_plot_speedups(ilap_buffer *out, const json_t *result) {
    const json_t *rows =
        ilap_get(result, ilap_get(result, "comparisons") ? "comparisons" : "variants");
    double margin = json_number_value(ilap_effective(result, "margin")) / 100;
    ilap_chart chart = {out, {ILAP_AXIS_RATIO, "speedup: the baseline's time over this one's"}};
    ILAP_EACH_JSON (row, rows) {
        ilap_estimate speedup = ilap_get_estimate(ilap_get(row, "speedup"), "value");
        /* A very wide interval runs off the edge, and leaves the others their room. */
        ilap_axis_cover(&chart.x, fmax(speedup.low, speedup.value / 3));
        ilap_axis_cover(&chart.x, fmin(speedup.high, speedup.value * 3));
    }
    if (!chart.x.has_data) return;
    ilap_axis_cover(&chart.x, 1 - fmin(2 * margin, 0.5));
    ilap_axis_cover(&chart.x, 1 + 2 * margin);
    ilap_axis_finish(out->arena, &chart.x, true);
    ilap_open_figure(&chart,
                     ilap_is(result, "experiment", "idle") ? "Speedup when warm" : "Speedup",
                     ilap_format(out->arena,
                                 "Further right is faster. Whiskers are 95%% intervals that hold "
                                 "together; the band is the %g%% that counts as the same.",
                                 100 * margin));
    ILAP_EACH_JSON (row, rows) {
        const json_t *speedup = ilap_get(row, "speedup");
        const char *label = ilap_phrase_label(out->arena, row),
                   *measure = ilap_get_text(row, "measure");
        if (!speedup && !ilap_is_a_baseline(result, row)) continue;
        ilap_open_row(&chart, measure ? ilap_format(out->arena, "%s, %s", label, measure) : label,
                      0, 30);
        ilap_draw_band(&chart, "band", 1 / (1 + margin), 1 + margin);
        ilap_draw_rule(&chart, "edge", 1);
        ilap_draw_estimate(&chart, class_of(speedup),
                           speedup ? ilap_get_estimate(speedup, "value")
                                   : (ilap_estimate){1, NAN, NAN});
        ilap_close_row(&chart, speedup ? ilap_format(out->arena, "%s %s",
                                                     ilap_phrase_speedup(out->arena, speedup),
                                                     ilap_get_text(speedup, "verdict"))
                                       : "baseline");
    }
    ilap_close_rows(&chart);
}

static void plot_changes(ilap_buffer *out, const json_t *variant, const char *list,
                         const char *part) {
    ilap_chart chart = {out, {ILAP_AXIS_TIME, "change in one call"}};
    ilap_ranking changes = ilap_rank_by(out->arena, ilap_get(variant, list), "change_ns.value");
    if (!changes.count) return;
    const char *cut = changes.count > MOST_CHANGES
                          ? ilap_format(out->arena, " These are the largest %d of %zu.",
                                        MOST_CHANGES, changes.count)
                          : "";
    changes.count = ILAP_MIN(changes.count, MOST_CHANGES);
    ilap_axis_cover(&chart.x, 0);
    ILAP_EACH (change, &changes) {
        ilap_estimate ns = ilap_get_estimate(ilap_get(*change, "change_ns"), "value");
        double reach = 2 * fabs(ilap_get_number(changes.items[0], "change_ns.value"));
        ilap_axis_cover(&chart.x, ns.value);
        ilap_axis_cover(&chart.x, ns.low < -reach ? -reach : ns.low);
        ilap_axis_cover(&chart.x, ns.high > reach ? reach : ns.high);
    }
    ilap_axis_finish(out->arena, &chart.x, false);
    ilap_open_figure(
        &chart, ilap_format(out->arena, "What changed, by %s", part),
        ilap_format(out->arena,
                    "%s against %s. Left of the line saves time, and grey is small or unclear.%s",
                    ilap_get_text(variant, "name"), ilap_get_text(variant, "speedup.baseline"),
                    cut));
    ILAP_EACH (change, &changes) {
        ilap_estimate ns = ilap_get_estimate(ilap_get(*change, "change_ns"), "value");
        const char *name = ilap_get_text(*change, "name"),
                   *within = ilap_join_json(out->arena, ilap_get(*change, "within"), " › ");
        ilap_open_row(&chart, within ? ilap_format(out->arena, "%s › %s", within, name) : name, 0,
                      26);
        ilap_draw_bar(&chart, ilap_format(out->arena, "%s pale", class_of(*change)), 0, ns.value);
        ilap_draw_rule(&chart, "edge", 0);
        ilap_draw_estimate(&chart, class_of(*change), ns);
        ilap_close_row(&chart, ilap_phrase_time(out->arena, ns, true));
    }
    ilap_close_rows(&chart);
}

void ilap_plot_changes(ilap_buffer *out, const json_t *result) {
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        plot_changes(out, variant, "phase_changes", "phase");
        plot_changes(out, variant, "operator_changes", "operator");
    }
}
