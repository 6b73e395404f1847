#include "analysis/figures.h"

#include "analysis/samples.h"
#include "base/text.h"
#include "result/json.h"
#include "stats/stopping.h"
#include "stats/summary.h"

#include <math.h>

typedef struct {
    json_t *variant;
    ilap_series series;
    double speedup;
} entry;
typedef ILAP_LIST(entry) entries;

json_t *ilap_describe_times(ilap_numbers *times_ns, ilap_estimate typical) {
    const double *sorted = times_ns->items;
    size_t count = times_ns->count;
    if (!count) return NULL;
    ilap_sort(times_ns->items, count);
    typical = ilap_around(typical, ilap_quantile_of_sorted(sorted, count, 0.5));
    /* Outwards, but not for what exp(log(x)) lost. */
    typical.low = floor(typical.low * (1 + 1e-13));
    typical.high = ceil(typical.high * (1 - 1e-13));
    json_t *times = json_object();
    ilap_set_estimate(times, "median", typical);
    ilap_set_number(times, "mean", ilap_mean(sorted, count));
    if (count > 1) ilap_set_number(times, "stddev", ilap_stddev(sorted, count));
    ilap_set_number(times, "min", sorted[0]);
    ilap_set_number(times, "max", sorted[count - 1]);
    if (ilap_supports_quantile(count, 0.9))
        ilap_set_number(times, "p90", ilap_quantile_of_sorted(sorted, count, 0.9));
    if (ilap_supports_quantile(count, 0.99))
        ilap_set_number(times, "p99", ilap_quantile_of_sorted(sorted, count, 0.99));
    ilap_set_number(times, "count", (double)count);
    return times;
}

json_t *ilap_describe_speedup(const json_t *result, const char *baseline_name,
                              const ilap_series *baseline, const ilap_series *variant,
                              double level) {
    return ilap_describe_ratio(baseline_name, ilap_series_speedup(baseline, variant, level),
                               ilap_shared_launches(baseline, variant),
                               json_number_value(ilap_effective(result, "margin")) / 100, level);
}

json_t *ilap_describe_ratio(const char *baseline_name, ilap_estimate ratio, size_t launches,
                            double margin, double level) {
    json_t *speedup = json_object();
    ilap_set_text(speedup, "baseline", baseline_name);
    ilap_set_estimate(speedup, "value", ratio);
    ilap_set_text(speedup, "verdict",
                  ilap_verdict_name(launches > 1 ? ilap_judge(ratio, margin)
                                                 : ilap_judge_one_launch(ratio, margin)));
    ilap_set_number(speedup, "level", level);
    ilap_set_number(speedup, "launches", (double)launches);
    return speedup;
}

static double typical_ns(const ilap_series *series) {
    ilap_arena arena = {0};
    ilap_numbers medians = {0};
    ILAP_EACH (launch, series)
        if (launch->count) ILAP_PUSH(&arena, &medians, ilap_median(launch->items, launch->count));
    double mean = medians.count ? ilap_mean(medians.items, medians.count) : 0;
    ilap_arena_free(&arena);
    return mean;
}

void ilap_add_change(json_t *into, const json_t *result, const json_t *baseline_variant,
                     const ilap_series *baseline, const ilap_series *variant, double level) {
    ilap_estimate change = ilap_series_difference(baseline, variant, level);
    double margin_ns = json_number_value(ilap_effective(result, "margin")) / 100 *
                       ilap_get_number(baseline_variant, "latency_ns.median");
    double before_ns = typical_ns(baseline);
    bool alone = ilap_shared_launches(baseline, variant) == 1;
    double least_ns = fmax(margin_ns / 2, alone ? ILAP_LAUNCH_SPREAD * before_ns : 0);
    ilap_verdict verdict = change.low > least_ns     ? ILAP_SLOWER
                           : change.high < -least_ns ? ILAP_FASTER
                           : !alone && change.low >= -margin_ns && change.high <= margin_ns
                               ? ILAP_SAME
                               : ILAP_UNCLEAR;
    ilap_set_number(into, "baseline_ns", round(before_ns));
    ilap_set_number(into, "ns", round(typical_ns(variant)));
    ilap_set_estimate(ilap_set(into, "change_ns", json_object()), "value", change);
    ilap_set_text(into, "verdict", ilap_verdict_name(verdict));
}

static double level_for(const json_t *result, double confidence) {
    bool stopped = ilap_is(result, "sampling.stopped_by", "precision");
    return stopped ? ilap_level_after_stopping(confidence) : confidence;
}

static void add_own_figures(json_t *variant, const ilap_series *series, double level) {
    static const char *const per_launch[] = {"load_ns", "first_call_ns", "peak_rss_bytes"};
    ilap_arena arena = {0};
    for (size_t i = 0; i < ILAP_COUNT(per_launch); i++) {
        ilap_numbers values = ilap_read_launch_field(&arena, variant, per_launch[i]);
        if (values.count)
            ilap_set_number(variant, per_launch[i], round(ilap_median(values.items, values.count)));
    }
    ilap_numbers samples = ilap_read_samples(&arena, variant);
    ilap_set(variant, "latency_ns",
             ilap_describe_times(&samples, ilap_series_latency(series, level)));
    ilap_arena_free(&arena);
}

static json_t *compare(const json_t *result, const entry *baseline, const entry *other,
                       double level) {
    return ilap_describe_speedup(result, ilap_get_text(baseline->variant, "name"),
                                 &baseline->series, &other->series, level);
}

static const entry *fastest_except(const entries *peers, const entry *excepted) {
    const entry *fastest = NULL;
    ILAP_EACH (peer, peers)
        if (peer != excepted && (!fastest || peer->speedup > fastest->speedup)) fastest = peer;
    return fastest;
}

static void compare_peers(json_t *result, const entries *peers) {
    double level = level_for(result, ilap_confidence_among(peers->count));
    ILAP_EACH (peer, peers)
        if (peer != peers->items)
            peer->speedup = ilap_get_number(
                ilap_set(peer->variant, "speedup", compare(result, peers->items, peer, level)),
                "value");
    if (peers->count < 3) return;
    const entry *fastest = fastest_except(peers, NULL);
    json_t *lead = ilap_add_object(result, "leads");
    ilap_set_text(lead, "name", ilap_get_text(fastest->variant, "name"));
    ilap_set(lead, "speedup", compare(result, fastest_except(peers, fastest), fastest, level));
}

void ilap_add_figures(json_t *result) {
    ilap_arena arena = {0};
    entries sound = {0};
    ilap_strings tests = {0};
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        if (!ilap_variant_is_ok(variant)) continue;
        entry added = {variant, ilap_read_series(&arena, variant), 1};
        add_own_figures(variant, &added.series, level_for(result, ILAP_CONFIDENCE));
        ILAP_PUSH(&arena, &sound, added);
        ilap_push_unique(&arena, &tests, ilap_get_text(variant, "test"));
    }
    ILAP_EACH (test, &tests) {
        entries peers = {0};
        ILAP_EACH (candidate, &sound)
            if (ilap_is(candidate->variant, "test", *test)) ILAP_PUSH(&arena, &peers, *candidate);
        compare_peers(result, &peers);
    }
    ilap_arena_free(&arena);
}
