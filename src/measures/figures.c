#include "measures/figures.h"

#include <math.h>

#include "core/base/text.h"
#include "core/stats/stopping.h"
#include "core/stats/summary.h"
#include "measures/measure.h"
#include "measures/samples.h"

typedef struct {
    ilap_variant_result *variant;
    ilap_series series;
    double speedup;
} entry;
typedef ILAP_LIST(entry) entries;

ilap_speedup ilap_describe_speedup(const ilap_result *result, const char *baseline_name,
                                   const ilap_series *baseline, const ilap_series *variant,
                                   double level) {
    return ilap_describe_ratio(baseline_name, ilap_series_speedup(baseline, variant, level),
                               ilap_shared_launches(baseline, variant), ilap_margin_of(result),
                               level);
}

ilap_speedup ilap_describe_ratio(const char *baseline_name, ilap_estimate ratio, size_t launches,
                                 double margin, double level) {
    ilap_verdict verdict =
        launches > 1 ? ilap_judge(ratio, margin) : ilap_judge_one_launch(ratio, margin);
    return (ilap_speedup){baseline_name, ratio, verdict, level, (double)launches};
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

ilap_change ilap_describe_change(const ilap_result *result,
                                 const ilap_variant_result *baseline_variant,
                                 const ilap_series *baseline, const ilap_series *variant,
                                 double level) {
    ilap_estimate change = ilap_series_difference(baseline, variant, level);
    double margin_ns = ilap_margin_of(result) * baseline_variant->latency_ns.median.value;
    double before_ns = typical_ns(baseline);
    bool alone = ilap_shared_launches(baseline, variant) == 1;
    double least_ns = fmax(margin_ns / 2, alone ? ILAP_LAUNCH_SPREAD * before_ns : 0);
    ilap_verdict verdict = change.low > least_ns     ? ILAP_SLOWER
                           : change.high < -least_ns ? ILAP_FASTER
                           : !alone && change.low >= -margin_ns && change.high <= margin_ns
                               ? ILAP_SAME
                               : ILAP_UNCLEAR;
    return (ilap_change){round(before_ns), round(typical_ns(variant)), change, verdict};
}

static double level_for(const ilap_result *result, double confidence) {
    bool stopped = ilap_stopped_by(result, "precision");
    return stopped ? ilap_level_after_stopping(confidence) : confidence;
}

static ilap_speedup compare(const ilap_result *result, const entry *baseline, const entry *other,
                            double level) {
    return ilap_describe_speedup(result, baseline->variant->name, &baseline->series, &other->series,
                                 level);
}

static const entry *fastest_except(const entries *peers, const entry *excepted) {
    const entry *fastest = NULL;
    ILAP_EACH (peer, peers)
        if (peer != excepted && (!fastest || peer->speedup > fastest->speedup)) fastest = peer;
    return fastest;
}

static void compare_peers(ilap_result *result, const entries *peers) {
    double level = level_for(result, ilap_confidence_among(peers->count));
    ILAP_EACH (peer, peers) {
        if (peer == peers->items) continue;
        peer->variant->speedup = compare(result, peers->items, peer, level);
        peer->speedup = peer->variant->speedup.ratio.value;
    }
    if (peers->count < 3) return;
    const entry *fastest = fastest_except(peers, NULL);
    ILAP_PUSH(
        result->arena, &result->leads,
        {fastest->variant->name, compare(result, fastest_except(peers, fastest), fastest, level)});
}

void ilap_add_figures(ilap_result *result) {
    ilap_arena arena = {0};
    entries sound = {0};
    ilap_strings tests = {0};
    ILAP_EACH (variant, &result->variants) {
        if (!ilap_variant_is_ok(variant)) continue;
        entry added = {variant, ilap_read_series(&arena, variant), 1};
        ilap_add_measures(result->arena, variant, &added.series,
                          level_for(result, ILAP_CONFIDENCE));
        ILAP_PUSH(&arena, &sound, added);
        ilap_push_unique(&arena, &tests, variant->test);
    }
    ILAP_EACH (test, &tests) {
        entries peers = {0};
        ILAP_EACH (candidate, &sound)
            if (ilap_equal(candidate->variant->test, *test)) ILAP_PUSH(&arena, &peers, *candidate);
        compare_peers(result, &peers);
    }
    ilap_arena_free(&arena);
}
