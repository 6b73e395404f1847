#include "experiments/throughput/tables.h"

#include <math.h>

#include "core/base/text.h"
#include "core/platform/cpuset.h"
#include "experiments/throughput/evidence.h"
#include "experiments/throughput/fields.h"
#include "experiments/throughput/pair.h"
#include "render/text/grid.h"
#include "render/text/measures.h"
#include "render/text/phrases.h"

enum { STEADY_COUNT = 100 };

/* These and the tail have a column, so the table of the measures asked for leaves them out. */
static const char *const in_columns[] = {"requests_per_second", "median", "mean", "errors"};

static const char *phrase(ilap_arena *arena, const ilap_load_point *point, const char *measure,
                          bool with_interval) {
    const ilap_figure *figure = ilap_find_figure(&point->measures, measure);
    if (!figure) return NULL;
    return ilap_phrase_figure(
        arena, with_interval ? figure->estimate : (ilap_estimate){figure->estimate.value, NAN, NAN},
        figure->unit);
}

static void add_value(ilap_table *t, const char *heading, const ilap_load_point *point,
                      const char *measure) {
    ilap_add_figure(t, heading, phrase(t->arena, point, measure, false));
}

static void add_estimate(ilap_table *t, const char *heading, const ilap_load_point *point,
                         const char *measure) {
    ilap_add_text(t, heading, phrase(t->arena, point, measure, true), ILAP_PLAIN);
}

/* A wait of under a microsecond is none. */
static void add_wait(ilap_table *t, const ilap_load_point *point, const char *measure) {
    const ilap_figure *figure = ilap_find_figure(&point->measures, measure),
                      *mean = ilap_find_figure(&point->measures, "mean");
    bool is_none =
        figure && mean && figure->estimate.value < fmin(1000, mean->estimate.value / 1000);
    ilap_add_cell(t, measure,
                  (ilap_cell){is_none ? "0" : phrase(t->arena, point, measure, false),
                              ilap_equal(measure, "late") && point->client_limited ? ILAP_CAUTION
                                                                                   : ILAP_PLAIN,
                              .right = true});
}

static void add_load(ilap_table *t, const ilap_load_point *point) {
    ilap_add_figure(t, "load", ilap_name_point(t->arena, point));
}

static bool any_has(const ilap_throughput *throughput, const char *measure) {
    ILAP_EACH (point, &throughput->points)
        if (ilap_find_figure(&point->measures, measure)) return true;
    return false;
}

static const char *tail_of(const ilap_throughput *throughput) {
    return any_has(throughput, "p99") ? "p99" : "p90";
}

/* What completes at a rate that is kept up with is what happened to arrive. Among few requests that
 * is far from the rate, and would look like a loss. */
static void add_rate(ilap_table *t, const char *heading, const ilap_load_point *point,
                     const char *measure) {
    bool is_steady =
        point->concurrency > 0 || point->overloaded || point->succeeded >= STEADY_COUNT;
    ilap_add_figure(t, heading, is_steady ? phrase(t->arena, point, measure, false) : NULL);
}

/* What a limit on a percentile is judged by. A point has it even with too few requests for the
 * percentile itself. */
static void add_shares_over(ilap_table *t, const ilap_throughput *throughput,
                            const ilap_limits *limits, const ilap_load_point *point) {
    ILAP_EACH (limit, limits) {
        if (limit->measure.observed != ILAP_CALLS || !(limit->measure.probability > 0.5)) continue;
        double over = 0;
        ILAP_EACH (window, &point->windows) {
            ilap_numbers times_ns = ilap_times_in(t->arena, throughput, window, ILAP_CALLS);
            ILAP_EACH (time_ns, &times_ns) over += *time_ns > limit->bound;
        }
        double share = over / point->succeeded;
        ilap_add_cell(
            t, ilap_format(t->arena, "over %s", limit->text),
            (ilap_cell){over > 0 ? ilap_phrase_share(t->arena, share) : "none",
                        share > 1 - limit->measure.probability ? ILAP_CAUTION : ILAP_PLAIN,
                        .right = true});
    }
}

static void say_latencies(ilap_page *page, const ilap_throughput *throughput) {
    ilap_table t = {.arena = page->text.arena};
    const char *tail = tail_of(throughput);
    ilap_limits limits = ilap_saved_limits(t.arena, throughput);
    bool is_client_limited = false;
    ILAP_EACH (point, &throughput->points) is_client_limited |= point->client_limited;
    ILAP_EACH (point, &throughput->points) {
        bool has_failures = point->failures.count;
        add_load(&t, point);
        ilap_add_figure(&t, "count", ilap_format(t.arena, "%.0f", point->succeeded));
        ilap_set_need(&t, limits.count ? ILAP_WANTED : ILAP_USEFUL);
        add_rate(&t, "done/s", point, "requests_per_second");
        ilap_add_cell(&t, "failed",
                      (ilap_cell){has_failures ? phrase(t.arena, point, "errors", false) : NULL,
                                  ILAP_BAD, .right = true});
        if (point->overloaded || !(point->succeeded > 0)) {
            const char *cause = !point->overloaded
                                    ? has_failures ? "no request succeeded" : "no request arrived"
                                : point->client_limited ? "inferlap itself could not keep up"
                                                        : "overloaded: its queue kept growing";
            ilap_add_cell(&t, "median",
                          (ilap_cell){cause,
                                      point->overloaded || has_failures ? ILAP_BAD : ILAP_DIM,
                                      .spills = true});
        } else {
            add_value(&t, "median", point, "median");
            add_estimate(&t, "mean", point, "mean");
            ilap_set_need(&t, ILAP_WANTED);
            add_estimate(&t, tail, point, tail);
            add_shares_over(&t, throughput, &limits, point);
            add_wait(&t, point, "queue");
            ilap_set_need(&t, ILAP_IF_ROOM);
            add_wait(&t, point, "late");
            ilap_set_need(&t, is_client_limited ? ILAP_WANTED : ILAP_DETAIL);
        }
        ilap_end_row(&t);
    }
    ilap_say_grid(page, &t.grid);
}

static void say_tokens(ilap_page *page, const ilap_throughput *throughput) {
    ilap_table t = {.arena = page->text.arena};
    const char *tail = any_has(throughput, "token.p99") ? "token.p99" : "token.p90";
    if (!any_has(throughput, "first_token") && !any_has(throughput, "tokens_per_second") &&
        !any_has(throughput, "prompt_tokens_per_second"))
        return;
    ILAP_EACH (point, &throughput->points) {
        add_load(&t, point);
        add_rate(&t, "read/s", point, "prompt_tokens_per_second");
        add_rate(&t, "tokens/s", point, "tokens_per_second");
        add_estimate(&t, "first token", point, "first_token");
        add_value(&t, "each later", point, "token");
        add_value(&t, tail + sizeof "token", point, tail);
        ilap_end_row(&t);
    }
    ilap_say_table(page, &t);
}

static bool has_column(const ilap_throughput *throughput, const char *measure) {
    for (size_t i = 0; i < ILAP_COUNT(in_columns); i++)
        if (ilap_equal(measure, in_columns[i])) return true;
    return ilap_equal(measure, tail_of(throughput));
}

static void add_change(ilap_table *t, const char *heading, const ilap_figure *figure) {
    const ilap_figure_change *change = figure && figure->change.baseline ? &figure->change : NULL;
    ilap_add_text(t, heading, change ? ilap_phrase_figure(t->arena, change->ratio, "ratio") : NULL,
                  ILAP_PLAIN);
    ilap_add_text(t, "", change ? ilap_change_verdict_names[change->verdict] : NULL,
                  change ? ilap_style_of_verdict(change->verdict) : ILAP_PLAIN);
}

/* Those that were asked for and have no column, or with --verbose all. */
static void say_each_measure(ilap_page *page, const ilap_throughput *throughput) {
    ilap_table t = {.arena = page->text.arena};
    ILAP_EACH (point, &throughput->points)
        ILAP_EACH (figure, &point->measures) {
            if (!page->verbose && (!figure->asked || has_column(throughput, figure->name)))
                continue;
            add_load(&t, point);
            ilap_add_text(&t, "measure", figure->name, ILAP_PLAIN);
            ilap_set_need(&t, ILAP_NAMES_ROW);
            add_estimate(&t, "figure", point, figure->name);
            add_change(&t, "change", figure);
            ilap_end_row(&t);
        }
    ilap_say_table(page, &t);
}

static void say_changes(ilap_page *page, const ilap_variant_result *variant) {
    ilap_table t = {.arena = page->text.arena};
    const char *baseline = NULL, *tail = tail_of(ilap_throughput_of(variant));
    ILAP_EACH (point, &ilap_throughput_of(variant)->points) {
        const ilap_figure *rate = ilap_find_figure(&point->measures, "requests_per_second"),
                          *mean = ilap_find_figure(&point->measures, "mean");
        /* At a rate that both keep up with, both complete what arrives. */
        bool shows_rate = rate && rate->change.baseline &&
                          !(point->rate_per_s > 0 && mean && mean->change.baseline);
        if (point->saturates || (!shows_rate && !(mean && mean->change.baseline))) continue;
        baseline = shows_rate ? rate->change.baseline : mean->change.baseline;
        add_load(&t, point);
        add_change(&t, "done/s", shows_rate ? rate : NULL);
        add_change(&t, "mean", point->rate_per_s > 0 ? mean : NULL);
        add_change(&t, tail, ilap_find_figure(&point->measures, tail));
        ilap_end_row(&t);
    }
    if (!baseline) return;
    ilap_say_title(page, ilap_format(t.arena, "%s against %s", variant->name, baseline));
    ilap_say_grid(page, &t.grid);
}

static double count_cores(const ilap_result *result, const ilap_variant_result *variant) {
    const char *pinned = variant->launches.count ? variant->launches.items->cpus : NULL,
               *list = pinned ? pinned : result->host.affinity;
    ilap_cpuset cpus;
    bool is_listed = list && ilap_cpuset_parse(list, &cpus, &(ilap_error){0});
    return fmin(is_listed ? (double)ilap_cpuset_count(&cpus) : result->host.logical_cpus,
                result->host.cpu_quota);
}

static void say_sharing(ilap_page *page, const ilap_result *result,
                        const ilap_variant_result *variant) {
    const ilap_throughput *throughput = ilap_throughput_of(variant);
    const char *threads = ilap_phrase_threads(page->text.arena, variant),
               *shared = ilap_find_note(&variant->notes, "streams_share");
    double cpus = count_cores(result, variant), streams = throughput->streams;
    if (variant->model.address) {
        if (ilap_find_setting(&variant->settings, "streams")->source != ILAP_FROM_DEFAULT)
            ilap_say(page, ILAP_PLAIN, ": at most %.0f in flight", streams);
        return;
    }
    ilap_say(page, ILAP_PLAIN, ": %.0f stream%s", streams, streams == 1 ? "" : "s");
    if (threads) ilap_say(page, ILAP_PLAIN, " of %s", threads);
    if (cpus > 0) ilap_say(page, ILAP_PLAIN, ", on %.3g CPU%s", cpus, cpus == 1 ? "" : "s");
    if (streams > 1)
        ilap_say(page, ILAP_PLAIN, "; %s%s", shared ? "they share " : "each has loaded its own",
                 shared ? shared : "");
}

void ilap_say_points(ilap_page *page, const ilap_result *result) {
    ilap_arena *arena = page->text.arena;
    ILAP_EACH (variant, &result->variants) {
        const ilap_throughput *throughput = ilap_throughput_of(variant);
        const char *placement = ilap_phrase_placement(arena, variant), *shared;
        ilap_end_line(page);
        ilap_say(page, ILAP_BOLD, "%s", variant->name);
        if (!ilap_phrase_is_shared(arena, result, ilap_phrase_runtime, &shared) &&
            variant->runtime.name)
            ilap_say(page, ILAP_PLAIN, " (%s)", ilap_phrase_runtime(arena, variant));
        if (placement)
            ilap_say(page, variant->fallback.asked ? ILAP_CAUTION : ILAP_PLAIN, " on %s",
                     placement);
        if (ilap_variant_is_ok(variant))
            say_sharing(page, result, variant);
        else
            ilap_say(page, ILAP_BAD, ": %s", ilap_phrase_failure(arena, variant));
        ilap_end_line(page);
        say_latencies(page, throughput);
        say_tokens(page, throughput);
        say_each_measure(page, throughput);
    }
    ILAP_EACH (variant, &result->variants) say_changes(page, variant);
}
