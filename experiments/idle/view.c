#include "experiments/idle/view.h"

#include <math.h>

#include "core/base/units.h"
#include "experiments/idle/figures.h"
#include "measures/samples.h"
#include "render/html/curves.h"
#include "render/text/drawings.h"
#include "render/text/phrases.h"
#include "render/text/summary.h"
#include "render/text/table.h"

/* A penalty that is surely above this is mentioned, even with no step. */
#define NOTABLE_PENALTY 1.05

enum { BAR_CELLS = 20 };

/* One scale for all variants, and at least 2, so that noise on a flat curve looks flat. */
static double largest_penalty(const ilap_result *result) {
    double largest = 2;
    ILAP_EACH (variant, &result->variants)
        ILAP_EACH (point, &ilap_idle_of(variant)->points)
            largest = fmax(largest, point->penalty.ratio.value);
    return largest;
}

static void add_gpu(ilap_table *t, const ilap_gpu_state *gpu) {
    ilap_add_figure(t, "GPU clock",
                    gpu->clock_mhz > 0 ? ilap_format(t->arena, "%.0f MHz", gpu->clock_mhz) : NULL);
    ilap_add_figure(
        t, "heat",
        isfinite(gpu->temperature_c) ? ilap_format(t->arena, "%.0f °C", gpu->temperature_c) : NULL);
    ilap_set_need(t, ILAP_USEFUL);
    ilap_add_text(t, "slowed by", gpu->throttled_by, ILAP_CAUTION);
}

static void add_point(ilap_table *t, const ilap_idle_point *point, double cliff_ns, double scale) {
    ilap_arena *arena = t->arena;
    double pause_ns = point->pause_ns;
    const char *interval = ilap_phrase_ratio_interval(arena, point->penalty.ratio);
    ilap_buffer recovery = {.arena = arena};
    ILAP_EACH (ratio, &point->recovery)
        ilap_buffer_printf(&recovery, "%s%.2f", ILAP_INDEX(ratio, &point->recovery) ? " " : "",
                           *ratio);
    ilap_add_cell(t, "pause",
                  (ilap_cell){.text = ilap_format_pause(arena, pause_ns),
                              .right = true,
                              .style = point->bisects ? ILAP_DIM : ILAP_PLAIN});
    ilap_add_figure(t, "trials", ilap_format(arena, "%.0f", point->latency_ns.count));
    ilap_set_need(t, ILAP_USEFUL);
    ilap_add_time(t, "median", point->latency_ns.median.value);
    ilap_add_time(t, "mean", point->latency_ns.mean);
    ilap_set_need(t, ILAP_DETAIL);
    ilap_add_time(t, "stddev", point->latency_ns.stddev);
    ilap_set_need(t, ILAP_DETAIL);
    ilap_add_time(t, "idle CPU", pause_ns > 0 ? point->idle_cpu_ns : NAN);
    ilap_set_need(t, ILAP_IF_ROOM);
    add_gpu(t, &point->gpu);
    ilap_add_text(t, "next calls", recovery.data, ILAP_PLAIN);
    ilap_set_need(t, ILAP_IF_ROOM);
    ilap_add_text(t, "penalty",
                  ilap_format(arena, "%s %s", ilap_phrase_ratio(arena, point->penalty.ratio),
                              interval ? interval : ""),
                  ILAP_PLAIN);
    ilap_add_cell(t, "",
                  (ilap_cell){.text = ilap_draw_text_bar(arena, point->penalty.ratio.value / scale,
                                                         BAR_CELLS),
                              .is_drawing = true,
                              .style = pause_ns >= cliff_ns ? ILAP_BAD : ILAP_PLAIN});
    ilap_set_need(t, ILAP_USEFUL);
    ilap_end_row(t);
}

static void say_each_call(ilap_page *page, const ilap_variant_result *variant) {
    ilap_arena *arena = page->text.arena;
    ILAP_EACH (point, &ilap_idle_of(variant)->points) {
        double pause_ns = point->pause_ns;
        ilap_say_label(page, ILAP_DIM,
                       ilap_format(arena, "calls after %s", ilap_format_pause(arena, pause_ns)));
        ILAP_EACH_BLOCK (block, variant)
            if (block->pause_ns == pause_ns)
                ilap_say(page, ILAP_PLAIN, "%s  ",
                         ilap_phrase_duration(arena, ilap_call_after(block, 0)));
        ilap_end_line(page);
    }
}

static void say_curve(ilap_page *page, const ilap_variant_result *variant, double scale) {
    ilap_arena *arena = page->text.arena;
    const char *placement = ilap_phrase_placement(arena, variant);
    ilap_end_line(page);
    ilap_say(page, ILAP_BOLD, "%s", variant->name);
    if (!ilap_variant_is_ok(variant)) {
        ILAP_SAY_LINE(page, ILAP_BAD, ": %s", ilap_phrase_failure(arena, variant));
        return;
    }
    if (placement)
        ilap_say(page, variant->fallback.asked ? ILAP_CAUTION : ILAP_PLAIN, " on %s", placement);
    ILAP_SAY_LINE(page, ILAP_PLAIN, ": %s a call when warm",
                  ilap_phrase_duration(arena, variant->latency_ns.median.value));
    ilap_table t = {.arena = arena};
    ILAP_EACH (point, &ilap_idle_of(variant)->points)
        add_point(&t, point, ilap_idle_of(variant)->cliff.high_ns, scale);
    ilap_say_grid(page, &t.grid);
    if (page->verbose) say_each_call(page, variant);
}

static void add_speedup(ilap_table *t, const char *pause, const ilap_speedup *speedup) {
    ilap_add_figure(t, "pause", pause);
    ilap_add_speedup(t, "speedup", speedup, false);
    ilap_end_row(t);
}

static void say_comparison(ilap_page *page, const ilap_variant_result *variant) {
    ilap_table t = {.arena = page->text.arena};
    ilap_say_title(
        page, ilap_format(t.arena, "%s against %s", variant->name, ilap_baseline_name(variant)));
    ilap_speedup warm = ilap_like_speedup(variant);
    add_speedup(&t, "warm", &warm);
    ILAP_EACH (point, &ilap_idle_of(variant)->points)
        if (point->speedup.baseline)
            add_speedup(&t, ilap_format_pause(t.arena, point->pause_ns), &point->speedup);
    ilap_say_grid(page, &t.grid);
}

static void say_cost(ilap_page *page, ilap_style style, const ilap_penalty *cost) {
    double extra_ns = cost->extra_ns, penalty = cost->ratio.value;
    ilap_say(page, ILAP_PLAIN, " idle, a call takes ");
    ilap_say(page, style, "%.*fx as long", penalty < 2 ? 2 : 1, penalty);
    ilap_say(page, ILAP_PLAIN, " (%s%s)", extra_ns < 0 ? "" : "+",
             ilap_phrase_duration(page->text.arena, extra_ns));
}

static void say_cliff(ilap_page *page, const ilap_cliff *cliff) {
    double low_ns = cliff->low_ns, high_ns = cliff->high_ns;
    ilap_time_unit unit = ilap_time_unit_for(high_ns);
    ilap_say(page, ILAP_PLAIN, "after %.4g to %s", low_ns / unit.ns,
             ilap_format_pause(page->text.arena, high_ns));
    say_cost(page, ILAP_BAD, &cliff->penalty);
}

/* The largest of the upper bounds holds for all pauses at once, with no correction. */
static void say_no_cliff(ilap_page *page, const ilap_idle *idle) {
    const ilap_idle_point *worst = NULL;
    double bound = 1, longest_ns = 0;
    ILAP_EACH (point, &idle->points) {
        double high = point->penalty.ratio.high;
        bound = fmax(bound, isnan(high) ? INFINITY : high);
        longest_ns = point->pause_ns;
        if (point->penalty.ratio.low > (worst ? worst->penalty.ratio.low : NOTABLE_PENALTY))
            worst = point;
    }
    ilap_say(page, ILAP_PLAIN, "no step was found up to %s",
             ilap_format_pause(page->text.arena, longest_ns));
    if (worst) {
        ilap_say(page, ILAP_PLAIN, ", but after %s",
                 ilap_format_pause(page->text.arena, worst->pause_ns));
        say_cost(page, ILAP_CAUTION, &worst->penalty);
    }
    if (bound < 100)
        ilap_say(page, ILAP_PLAIN, "; a typical penalty above %.2fx is ruled out",
                 ceil(100 * bound - 1e-9) / 100);
    else
        ilap_say(page, ILAP_PLAIN, "; there are too few trials to rule one out");
}

static void say_tables(ilap_page *page, const ilap_result *result) {

    ILAP_EACH (variant, &result->variants) say_curve(page, variant, largest_penalty(result));
    ILAP_EACH (variant, &result->variants)
        if (ilap_baseline_name(variant)) say_comparison(page, variant);
}

static void say_summary(ilap_page *page, const ilap_result *result) {
    ILAP_EACH (variant, &result->variants) {
        if (!ilap_variant_is_ok(variant)) continue;
        ilap_say(page, ILAP_PLAIN, "%s: ", ilap_phrase_label(page->text.arena, variant));
        const ilap_idle *idle = ilap_idle_of(variant);
        if (isfinite(idle->cliff.low_ns))
            say_cliff(page, &idle->cliff);
        else
            say_no_cliff(page, idle);
        if (variant->output.against)
            ilap_say(page, ILAP_PLAIN, ". It was checked against %s", variant->output.against);
        ilap_say_output(page, variant);
        ILAP_SAY_LINE(page, ILAP_PLAIN, ".");
    }
}

static void plot_curves(ilap_buffer *out, const ilap_result *result) {
    ilap_chart chart = {
        out, {ILAP_AXIS_TIME, "pause before the call"}, {ILAP_AXIS_TIME, "time of the call"}};
    ilap_plotted_curve *curves = ILAP_NEW(out->arena, ilap_plotted_curve, result->variants.count);
    ILAP_EACH (variant, &result->variants)
        ILAP_EACH (point, &ilap_idle_of(variant)->points) {
            ilap_estimate median = point->latency_ns.median;
            /* Bisecting makes too few trials for a useful interval. */
            if (point->bisects) median.low = median.high = NAN;
            ILAP_PUSH(out->arena, &curves[ILAP_INDEX(variant, &result->variants)],
                      {point->pause_ns, median, median.value});
        }
    if (!ilap_cover_curves(&chart, result, curves)) return;
    ilap_axis_cover(&chart.y, 0);
    ILAP_EACH (variant, &result->variants)
        ilap_axis_cover(&chart.y, variant->latency_ns.median.value);
    ilap_open_figure(
        &chart, "After a pause",
        "Medians with 95% intervals. A dashed line is the warm time, and a band marks a cliff.");
    ilap_open_curves(&chart, result, curves, false);
    ILAP_EACH (variant, &result->variants) {
        const char *colour = ilap_colour_of(out->arena, ILAP_INDEX(variant, &result->variants));
        const ilap_cliff *cliff = &ilap_idle_of(variant)->cliff;
        double warm_ns = variant->latency_ns.median.value;
        if (isfinite(cliff->low_ns))
            ilap_draw_band(&chart, ilap_format(out->arena, "%s pale", colour), cliff->low_ns,
                           cliff->high_ns);
        if (isfinite(warm_ns))
            ilap_draw_line(&chart, ilap_format(out->arena, "%s dashed", colour), chart.x.low,
                           warm_ns, chart.x.high, warm_ns);
    }
    ilap_close_curves(&chart, result, curves);
}

const ilap_view ilap_idle_view = {
    .title = "Latency after idle",
    .tables = say_tables,
    .csv = {"variants", ILAP_VARIANT_COLUMNS "warm_ns=latency_ns.median error", "idle.points",
            "pause_ns " ILAP_LATENCY_COLUMNS
            "penalty=penalty.value penalty_low=penalty.low penalty_high=penalty.high "
            "idle_cpu_ns " ILAP_SPEEDUP_COLUMNS
            " gpu_clock_mhz=gpu.clock_mhz gpu_temperature_c=gpu.temperature_c"},
    .summary = say_summary,
    .plots = plot_curves,
    .speedup_title = "Speedup when warm",
    .histogram_title = "The warm calls",
    .without_calls_over_time = true};
