#include "experiments/throughput/plots.h"

#include <math.h>

#include "core/base/text.h"
#include "experiments/throughput/fields.h"
#include "render/html/curves.h"

/* A line joins the rates, or else the concurrencies. Beside rates, a closed loop is another kind of
 * load. */
static ilap_plotted_curve trace_curve(ilap_arena *arena, const ilap_throughput *throughput,
                                      const char *measure) {
    ilap_plotted_curve curve = {0};
    bool has_rates = false;
    ILAP_EACH (point, &throughput->points) {
        const ilap_figure *time = ilap_find_figure(&point->measures, measure),
                          *rate = ilap_find_figure(&point->measures, "requests_per_second");
        bool is_rate = point->rate_per_s > 0;
        has_rates |= is_rate;
        if (!time || !rate || point->saturates || !ilap_equal(time->unit, "ns")) continue;
        /* How many arrived is chance, so a rate that is kept up with stands for itself. */
        double x = is_rate && !point->failures.count ? point->rate_per_s : rate->estimate.value;
        if (x > 0)
            ILAP_PUSH(arena, &curve,
                      {x, time->estimate, is_rate == has_rates ? time->estimate.value : NAN});
    }
    return curve;
}

/* Where it stops keeping up: at saturation, or at what an overloaded point completed. NaN if that
 * was not reached. */
static double ceiling_of(const ilap_throughput *throughput) {
    ILAP_EACH (point, &throughput->points) {
        const ilap_figure *rate = ilap_find_figure(&point->measures, "requests_per_second");
        if (rate && (point->saturates || (point->overloaded && !ilap_saturating_point(throughput))))
            return rate->estimate.value;
    }
    return NAN;
}

static void draw_marks(ilap_chart *chart, const ilap_result *result) {
    ilap_arena *arena = chart->out->arena;
    ILAP_EACH (variant, &result->variants) {
        const ilap_throughput *throughput = ilap_throughput_of(variant);
        const char *colour = ilap_colour_of(arena, ILAP_INDEX(variant, &result->variants));
        ilap_estimate capacity = throughput->capacity_per_s.estimate;
        if (throughput->limits.count && ilap_has_interval(capacity))
            ilap_draw_band(chart, ilap_format(arena, "%s pale", colour), capacity.low,
                           capacity.high);
        if (isfinite(ceiling_of(throughput)))
            ilap_draw_rule(chart, ilap_format(arena, "%s dashed", colour), ceiling_of(throughput));
    }
}

/* `limit` may be NULL. False if no variant has the measure. */
static bool plot(ilap_buffer *out, const ilap_result *result, const char *measure,
                 const ilap_service_limit *limit) {
    ilap_arena *arena = out->arena;
    ilap_chart chart = {out, {ILAP_AXIS_COUNT, "requests a second"}, {ILAP_AXIS_TIME, measure}};
    ilap_plotted_curve *curves = ILAP_NEW(arena, ilap_plotted_curve, result->variants.count);
    bool has_ceiling = false, has_band = false;
    ILAP_EACH (variant, &result->variants) {
        const ilap_throughput *throughput = ilap_throughput_of(variant);
        curves[ILAP_INDEX(variant, &result->variants)] = trace_curve(arena, throughput, measure);
        has_ceiling |= isfinite(ceiling_of(throughput));
        has_band |=
            throughput->limits.count && ilap_has_interval(throughput->capacity_per_s.estimate);
        ilap_axis_cover(&chart.x, ceiling_of(throughput));
    }
    if (!ilap_cover_curves(&chart, result, curves)) return false;
    ilap_axis_cover(&chart.x, 0);
    if (limit) ilap_axis_cover(&chart.y, limit->bound);
    ilap_open_figure(
        &chart, ilap_format(arena, "%s under load", measure),
        ilap_format(arena, "With 95%% intervals.%s%s%s",
                    limit ? ilap_format(arena, " The level line is the limit of %s.", limit->limit)
                          : "",
                    has_band ? " A band is the interval of a capacity." : "",
                    has_ceiling ? " An upright line is the most that a variant completes." : ""));
    ilap_open_curves(&chart, result, curves, true);
    draw_marks(&chart, result);
    if (limit)
        ilap_draw_line(&chart, "limit", chart.x.low, limit->bound, chart.x.high, limit->bound);
    ilap_close_curves(&chart, result, curves);
    return true;
}

void ilap_plot_under_load(ilap_buffer *out, const ilap_result *result) {
    static const char *const usual[] = {"p99", "mean", "first_token"};
    ilap_strings plotted = {0};
    ILAP_EACH (variant, &result->variants)
        ILAP_EACH (limit, &ilap_throughput_of(variant)->limits)
            if (!ilap_contains(&plotted, limit->measure) &&
                plot(out, result, limit->measure, limit))
                ILAP_PUSH(out->arena, &plotted, limit->measure);
    for (size_t i = 0; i < ILAP_COUNT(usual); i++)
        if (!ilap_contains(&plotted, usual[i])) plot(out, result, usual[i], NULL);
}
