#include "experiments/profile/plots.h"

#include <math.h>

#include "experiments/profile/fields.h"
#include "render/html/chart.h"
#include "render/html/comparisons.h"
#include "render/text/phrases.h"

enum { MOST_OPERATORS = 8 };

static void plot_share(ilap_chart *chart, const char *name, const char *colour, double ns,
                       double call_ns) {
    ilap_open_row(chart, name, 0, 22);
    ilap_draw_bar(chart, colour, 0, ns);
    ilap_close_row(chart, ilap_phrase_part(chart->out->arena, ns, ns / call_ns));
}

static void plot_shares(ilap_buffer *out, const ilap_result *result) {
    ilap_chart chart = {out, {ILAP_AXIS_TIME, "time in one profiled call"}};
    ILAP_EACH (variant, &result->variants)
        ILAP_EACH (op, &ilap_profile_of(variant)->operators) ilap_axis_cover(&chart.x, op->ns);
    if (!chart.x.has_data) return;
    ilap_axis_cover(&chart.x, 0);
    ilap_axis_finish(out->arena, &chart.x, false);
    ilap_open_figure(&chart, "Time by operator",
                     "As the runtime's profiler saw it, with warm-ups left out.");
    ILAP_EACH (variant, &result->variants) {
        const ilap_profile *profile = ilap_profile_of(variant);
        const char *colour = ilap_colour_of(out->arena, ILAP_INDEX(variant, &result->variants));
        double others_ns = 0;
        if (isnan(profile->call_ns)) continue;
        ilap_add_subheading(&chart, ilap_phrase_label(out->arena, variant));
        ILAP_EACH (op, &profile->operators) {
            if (ILAP_INDEX(op, &profile->operators) < MOST_OPERATORS)
                plot_share(&chart, op->name, colour, op->ns, profile->call_ns);
            else
                others_ns += op->ns;
        }
        if (others_ns > 0)
            plot_share(&chart, "other operators", "level", others_ns, profile->call_ns);
        if (profile->unaccounted_ns >= 0)
            plot_share(&chart, "in no node", "level", profile->unaccounted_ns, profile->call_ns);
    }
    ilap_close_rows(&chart);
}

void ilap_plot_operators(ilap_buffer *out, const ilap_result *result) {
    ILAP_EACH (variant, &result->variants) {
        ilap_labelled_changes changes = {0};
        ILAP_EACH (row, &ilap_operators_of(variant)->operator_changes)
            ILAP_PUSH(out->arena, &changes, {row->name, row->change});
        ilap_plot_changes(out, variant, "operator", &changes);
    }
    plot_shares(out, result);
}

void ilap_trace_operators(const ilap_tracer *tracer, const ilap_variant_result *variant) {
    const ilap_profile *profile = ilap_profile_of(variant);
    const ilap_profiled_call *call = &profile->call;
    if (isnan(call->ns)) return;
    ilap_name_track(tracer, ILAP_EXPERIMENT_TRACK, "a profiled call");
    ilap_trace_event(tracer, ILAP_EXPERIMENT_TRACK, "call", "profiled call", call->start_ns,
                     call->ns, NULL);
    ilap_trace_phases(tracer, ILAP_EXPERIMENT_TRACK, &call->phases, call->start_ns);
    /* The runtime's clock starts inside the first phase. */
    double origin_ns = call->start_ns + (call->phases.count ? call->phases.items[0].start_ns : 0);
    ILAP_EACH (run, &call->nodes) {
        ilap_profiled_node node = run->node < (double)profile->nodes.count
                                      ? profile->nodes.items[(size_t)run->node]
                                      : (ilap_profiled_node){0};
        ilap_trace_event(tracer, ILAP_EXPERIMENT_TRACK, "operator", node.op,
                         origin_ns + run->start_ns, run->ns,
                         json_pack("{s:s*, s:s*, s:s*}", "node", node.name, "device", node.device,
                                   "outputs", node.outputs));
    }
}
