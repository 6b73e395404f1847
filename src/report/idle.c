#include "report/idle.h"

#include "base/units.h"
#include "report/phrases.h"
#include "report/summary.h"
#include "report/table.h"
#include "result/json.h"

#include <math.h>

enum { BAR_CELLS = 20 };

static const char *phrase_penalty(ilap_arena *arena, const json_t *owner) {
    ilap_estimate penalty = ilap_get_estimate(ilap_get(owner, "penalty"), "value");
    const char *interval = ilap_phrase_ratio_interval(arena, penalty);
    return ilap_format(arena, "%s %s", ilap_phrase_ratio(arena, penalty), interval ? interval : "");
}

static const char *phrase_bar(ilap_arena *arena, double share) {
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    size_t length = (size_t)round(fmin(fmax(share, 0), 1) * 8 * BAR_CELLS);
    ilap_buffer bar = {.arena = arena};
    for (size_t i = 0; i < length / 8; i++) ilap_buffer_puts(&bar, "█");
    ilap_buffer_puts(&bar, eighths[length % 8]);
    return ilap_buffer_text(&bar);
}

/* One scale for all variants, and at least 2, so that noise on a flat curve looks flat. */
static double largest_penalty(const json_t *result) {
    double largest = 2;
    ILAP_EACH_JSON (variant, ilap_get(result, "variants"))
        ILAP_EACH_JSON (point, ilap_get(variant, "idle.points"))
            largest = fmax(largest, ilap_get_number(point, "penalty.value"));
    return largest;
}

static void add_point(ilap_table *t, const json_t *point, double cliff_ns, double scale) {
    ilap_arena *arena = t->arena;
    double pause_ns = ilap_get_number(point, "pause_ns");
    ilap_buffer recovery = {.arena = arena};
    ILAP_EACH_JSON (ratio, ilap_get(point, "recovery"))
        ilap_buffer_printf(&recovery, "%s%.2f", ratio_index ? " " : "", json_number_value(ratio));
    ilap_add_cell(t, "pause",
                  (ilap_cell){.text = ilap_format_pause(arena, pause_ns),
                              .right = true,
                              .style = ilap_get(point, "bisects") ? ILAP_DIM : ILAP_PLAIN});
    ilap_add_cell(
        t, "trials",
        (ilap_cell){.text = ilap_format(arena, "%.0f", ilap_get_number(point, "latency_ns.count")),
                    .right = true});
    ilap_add_time(t, "median", ilap_get_number(point, "latency_ns.median"));
    ilap_add_time(t, "mean", ilap_get_number(point, "latency_ns.mean"));
    ilap_add_time(t, "stddev", ilap_get_number(point, "latency_ns.stddev"));
    ilap_add_time(t, "idle CPU", pause_ns > 0 ? ilap_get_number(point, "idle_cpu_ns") : NAN);
    ilap_add_cell(t, "next calls", (ilap_cell){.text = recovery.data});
    ilap_add_cell(t, "penalty", (ilap_cell){.text = phrase_penalty(arena, point)});
    ilap_add_cell(
        t, "",
        (ilap_cell){.text = phrase_bar(arena, ilap_get_number(point, "penalty.value") / scale),
                    .is_drawing = true,
                    .style = pause_ns >= cliff_ns ? ILAP_BAD : ILAP_PLAIN});
    ilap_end_row(t);
}

static void say_each_call(ilap_page *page, const json_t *variant) {
    ilap_arena *arena = page->text.arena;
    ILAP_EACH_JSON (point, ilap_get(variant, "idle.points")) {
        double pause_ns = ilap_get_number(point, "pause_ns");
        ilap_say(page, ILAP_DIM, "calls after %s:", ilap_format_pause(arena, pause_ns));
        ILAP_EACH_JSON (launch, ilap_get(variant, "launches"))
            ILAP_EACH_JSON (block, ilap_get(launch, "blocks"))
                if (ilap_get_number(block, "pause_ns") == pause_ns)
                    ilap_say(page, ILAP_PLAIN, "  %s",
                             ilap_phrase_duration(arena, json_number_value(json_array_get(
                                                             ilap_get(block, "after_ns"), 0))));
        ilap_end_line(page);
    }
}

static void say_curve(ilap_page *page, const json_t *variant, double scale, bool verbose) {
    ilap_arena *arena = page->text.arena;
    const char *placement = ilap_phrase_placement(arena, variant);
    ilap_end_line(page);
    ilap_say(page, ILAP_BOLD, "%s", ilap_get_text(variant, "name"));
    if (!ilap_variant_is_ok(variant)) {
        ilap_say(page, ILAP_BAD, ": %s", ilap_phrase_failure(arena, variant));
        ilap_end_line(page);
        return;
    }
    if (placement)
        ilap_say(page, ilap_get(variant, "fallback") ? ILAP_CAUTION : ILAP_PLAIN, " on %s",
                 placement);
    ilap_say(page, ILAP_PLAIN, ": %s a call when warm",
             ilap_phrase_duration(arena, ilap_get_number(variant, "latency_ns.median")));
    ilap_end_line(page);
    ilap_table t = {.arena = arena};
    ILAP_EACH_JSON (point, ilap_get(variant, "idle.points"))
        add_point(&t, point, ilap_get_number(variant, "idle.cliff.high_ns"), scale);
    ilap_say_grid(page, &t.grid);
    if (verbose) say_each_call(page, variant);
}

static void add_speedup(ilap_table *t, const char *pause, const json_t *speedup) {
    ilap_add_cell(t, "pause", (ilap_cell){.text = pause, .right = true});
    ilap_add_speedup(t, "speedup", speedup, false);
    ilap_end_row(t);
}

static void say_comparison(ilap_page *page, const json_t *variant) {
    ilap_table t = {.arena = page->text.arena};
    ilap_say_title(page, ilap_format(t.arena, "%s against %s", ilap_get_text(variant, "name"),
                                     ilap_get_text(variant, "speedup.baseline")));
    add_speedup(&t, "warm", ilap_get(variant, "speedup"));
    ILAP_EACH_JSON (point, ilap_get(variant, "idle.points"))
        if (ilap_get(point, "speedup"))
            add_speedup(&t, ilap_format_pause(t.arena, ilap_get_number(point, "pause_ns")),
                        ilap_get(point, "speedup"));
    ilap_say_grid(page, &t.grid);
}

static void say_cost(ilap_page *page, ilap_style style, const json_t *owner) {
    double extra_ns = ilap_get_number(owner, "extra_ns"),
           penalty = ilap_get_number(owner, "penalty.value");
    ilap_say(page, ILAP_PLAIN, " idle, a call takes ");
    ilap_say(page, style, "%.*fx as long", penalty < 2 ? 2 : 1, penalty);
    ilap_say(page, ILAP_PLAIN, " (%s%s)", extra_ns < 0 ? "" : "+",
             ilap_phrase_duration(page->text.arena, extra_ns));
}

static void say_cliff(ilap_page *page, const json_t *cliff) {
    double low_ns = ilap_get_number(cliff, "low_ns"), high_ns = ilap_get_number(cliff, "high_ns");
    ilap_time_unit unit = ilap_time_unit_for(high_ns);
    ilap_say(page, ILAP_PLAIN, "after %.4g to %s", low_ns / unit.ns,
             ilap_format_pause(page->text.arena, high_ns));
    say_cost(page, ILAP_BAD, cliff);
}

/* The largest of the upper bounds holds for all pauses at once, with no correction. */
static void say_no_cliff(ilap_page *page, const json_t *points) {
    const json_t *worst = NULL;
    double bound = 1, longest_ns = 0;
    ILAP_EACH_JSON (point, points) {
        double high = ilap_get_number(point, "penalty.high");
        bound = fmax(bound, isnan(high) ? INFINITY : high);
        longest_ns = ilap_get_number(point, "pause_ns");
        if (ilap_get_number(point, "penalty.low") >
            (worst ? ilap_get_number(worst, "penalty.low") : 1.05))
            worst = point;
    }
    ilap_say(page, ILAP_PLAIN, "no step was found up to %s",
             ilap_format_pause(page->text.arena, longest_ns));
    if (worst) {
        ilap_say(page, ILAP_PLAIN, ", but after %s",
                 ilap_format_pause(page->text.arena, ilap_get_number(worst, "pause_ns")));
        say_cost(page, ILAP_CAUTION, worst);
    }
    if (bound < 100)
        ilap_say(page, ILAP_PLAIN, "; a typical penalty above %.2fx is ruled out",
                 ceil(100 * bound - 1e-9) / 100);
    else
        ilap_say(page, ILAP_PLAIN, "; there are too few trials to rule one out");
}

void ilap_say_idle_tables(ilap_page *page, const json_t *result, bool verbose) {
    const json_t *variants = ilap_get(result, "variants");

    ILAP_EACH_JSON (variant, variants) say_curve(page, variant, largest_penalty(result), verbose);
    ILAP_EACH_JSON (variant, variants)
        if (ilap_get(variant, "speedup")) say_comparison(page, variant);
}

void ilap_say_idle_summary(ilap_page *page, const json_t *result) {
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        if (!ilap_variant_is_ok(variant)) continue;
        ilap_say(page, ILAP_PLAIN, "%s: ", ilap_phrase_label(page->text.arena, variant));
        if (json_is_object(ilap_get(variant, "idle.cliff")))
            say_cliff(page, ilap_get(variant, "idle.cliff"));
        else
            say_no_cliff(page, ilap_get(variant, "idle.points"));
        if (ilap_get(variant, "output"))
            ilap_say(page, ILAP_PLAIN, ". It was checked against %s",
                     ilap_get_text(variant, "output.against"));
        ilap_say_output(page, variant);
        ilap_say(page, ILAP_PLAIN, ".");
        ilap_end_line(page);
    }
}
