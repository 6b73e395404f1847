#include "analysis/figures.h"

#include "analysis/samples.h"
#include "base/text.h"
#include "stats/stopping.h"
#include "stats/summary.h"

#include <math.h>

typedef struct {
    json_t *variant;
    ilap_series series;
    double speedup;
} entry;
typedef ILAP_LIST(entry) entries;

static void add_launch_median(ilap_arena *arena, json_t *variant, const char *key) {
    ilap_numbers values = ilap_read_launch_field(arena, variant, key);
    if (values.count) ilap_set_number(variant, key, round(ilap_median(values.items, values.count)));
}

static double level_for(const json_t *result, double confidence) {
    bool stopped = ilap_is(result, "sampling.stopped_by", "precision");
    return stopped ? ilap_level_after_stopping(confidence) : confidence;
}

static void add_latency(json_t *variant, const ilap_series *series, double level) {
    ilap_arena arena = {0};
    ilap_numbers samples = ilap_read_samples(&arena, variant);
    const double *sorted = samples.items;
    size_t count = samples.count;
    if (count) {
        add_launch_median(&arena, variant, "load_ns");
        add_launch_median(&arena, variant, "first_call_ns");
        add_launch_median(&arena, variant, "peak_rss_bytes");
        ilap_sort(samples.items, count);
        /* The interval is centred on the launches' medians, and widened if the median of all the
         * samples falls outside it. */
        ilap_estimate median = ilap_series_latency(series, level);
        median.value = ilap_quantile_of_sorted(sorted, count, 0.5);
        if (ilap_has_interval(median)) {
            median.low = floor(fmin(median.low, median.value));
            median.high = ceil(fmax(median.high, median.value));
        }
        json_t *latency = ilap_set(variant, "latency_ns", json_object());
        ilap_set_estimate(latency, "median", median);
        ilap_set_number(latency, "mean", ilap_mean(sorted, count));
        if (count > 1) ilap_set_number(latency, "stddev", ilap_stddev(sorted, count));
        ilap_set_number(latency, "min", sorted[0]);
        ilap_set_number(latency, "max", sorted[count - 1]);
        if (ilap_supports_quantile(count, 0.9))
            ilap_set_number(latency, "p90", ilap_quantile_of_sorted(sorted, count, 0.9));
        if (ilap_supports_quantile(count, 0.99))
            ilap_set_number(latency, "p99", ilap_quantile_of_sorted(sorted, count, 0.99));
        ilap_set_number(latency, "count", (double)count);
    }
    ilap_arena_free(&arena);
}

static double compare(json_t *into, const entry *baseline, const entry *other, double confidence,
                      double margin) {
    ilap_estimate speedup = ilap_series_speedup(&baseline->series, &other->series, confidence);
    size_t launches = ilap_shared_launches(&baseline->series, &other->series);
    ilap_verdict verdict =
        launches > 1 ? ilap_judge(speedup, margin) : ilap_judge_one_launch(speedup, margin);
    ilap_set(into, "baseline", json_incref(ilap_get(baseline->variant, "name")));
    ilap_set_estimate(into, "value", speedup);
    ilap_set_text(into, "verdict", ilap_verdict_name(verdict));
    ilap_set_number(into, "level", confidence);
    ilap_set_number(into, "launches", (double)launches);
    return speedup.value;
}

static const entry *fastest_except(const entries *peers, const entry *excepted) {
    const entry *fastest = NULL;
    ILAP_EACH (peer, peers)
        if (peer != excepted && (!fastest || peer->speedup > fastest->speedup)) fastest = peer;
    return fastest;
}

static void compare_peers(json_t *result, const entries *peers) {
    double confidence = level_for(result, ilap_confidence_among(peers->count));
    double margin = json_number_value(ilap_effective(result, "margin")) / 100;
    ILAP_EACH (peer, peers)
        if (peer != peers->items)
            peer->speedup = compare(ilap_set(peer->variant, "speedup", json_object()), peers->items,
                                    peer, confidence, margin);
    if (peers->count < 3) return;
    const entry *fastest = fastest_except(peers, NULL);
    json_t *lead = ilap_add_object(result, "leads");
    ilap_set(lead, "name", json_incref(ilap_get(fastest->variant, "name")));
    compare(ilap_set(lead, "speedup", json_object()), fastest_except(peers, fastest), fastest,
            confidence, margin);
}

void ilap_add_figures(json_t *result) {
    ilap_arena arena = {0};
    entries sound = {0};
    ilap_strings tests = {0};
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        if (!ilap_variant_is_ok(variant)) continue;
        entry added = {variant, ilap_read_series(&arena, variant), 1};
        add_latency(variant, &added.series, level_for(result, ILAP_CONFIDENCE));
        ILAP_PUSH(&arena, &sound, added);
        ilap_push_unique(&arena, &tests, ilap_get_text(variant, "test"));
    }
    ILAP_EACH (test, &tests) {
        entries peers = {0};
        ILAP_EACH (candidate, &sound)
            if (ilap_is(candidate->variant, "test", *test)) ILAP_PUSH(&arena, &peers, *candidate);
        compare_peers(result, &peers);
    }
    /* The samples go last, so that someone who opens the file sees the figures first. */
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        json_t *launches = json_incref(ilap_get(variant, "launches"));
        json_object_del(variant, "launches");
        ilap_set(variant, "launches", launches);
    }
    ilap_arena_free(&arena);
}
