#include "measures/measure.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/stats/summary.h"
#include "measures/samples.h"

#define TIME ILAP_NANOSECONDS, ILAP_LESS_IS_BETTER
#define FIELD(member)                                                                              \
    .offset = offsetof(ilap_variant_result, member),                                               \
    .size = sizeof(((ilap_variant_result *)0)->member)

const ilap_measure ilap_measures[] = {
    {"median", TIME, ILAP_CALLS, ilap_estimate_median, FIELD(latency_ns.median),
     .shown_in = ILAP_EVERY_VIEW},
    {"tokens_per_second", ILAP_PER_SECOND, ILAP_MORE_IS_BETTER, ILAP_CALLS,
     ilap_estimate_token_rate, FIELD(tokens_per_second), "tokens/s", ILAP_ANSWERS_TABLE},
    {"cold_load", TIME, ILAP_COLD_LOADS, ilap_estimate_median, FIELD(cold_load_ns), "cold load"},
    {"cold_first", TIME, ILAP_COLD_FIRST_CALLS, ilap_estimate_median, FIELD(cold_first_call_ns),
     "cold first"},
    {"load", TIME, ILAP_LOADS, ilap_estimate_whole_median, FIELD(load_ns)},
    {"first", TIME, ILAP_FIRST_CALLS, ilap_estimate_whole_median, FIELD(first_call_ns)},
    {"mean", TIME, ILAP_CALLS, ilap_estimate_mean, FIELD(latency_ns.mean)},
    {"stddev", TIME, ILAP_CALLS, ilap_estimate_stddev, FIELD(latency_ns.stddev)},
    {"min", TIME, ILAP_CALLS, ilap_estimate_quantile, 0, FIELD(latency_ns.min)},
    {"p90", TIME, ILAP_CALLS, ilap_estimate_quantile, 0.9, FIELD(latency_ns.p90)},
    {"p99", TIME, ILAP_CALLS, ilap_estimate_quantile, 0.99, FIELD(latency_ns.p99)},
    {"max", TIME, ILAP_CALLS, ilap_estimate_quantile, 1, FIELD(latency_ns.max)},
    {"memory", ILAP_BYTES, ILAP_LESS_IS_BETTER, ILAP_PEAK_MEMORY, ilap_estimate_whole_median,
     FIELD(peak_rss_bytes)},
    {"calls", ILAP_ITEMS, ILAP_MORE_IS_BETTER, ILAP_CALLS, ilap_estimate_count,
     FIELD(latency_ns.count)},
    {"first_token", TIME, ILAP_FIRST_TOKENS, ilap_estimate_median, FIELD(first_token_ns.median),
     "first token", ILAP_TOKENS_TABLE},
    {"token", TIME, ILAP_LATER_TOKENS, ilap_estimate_median, FIELD(token_ns.median),
     "each later token", ILAP_TOKENS_TABLE},
    {"token.p90", TIME, ILAP_LATER_TOKENS, ilap_estimate_quantile, 0.9, FIELD(token_ns.p90), "p90",
     ILAP_TOKENS_TABLE},
    {"token.p99", TIME, ILAP_LATER_TOKENS, ilap_estimate_quantile, 0.99, FIELD(token_ns.p99), "p99",
     ILAP_TOKENS_TABLE},
    {"token.max", TIME, ILAP_LATER_TOKENS, ilap_estimate_quantile, 1, FIELD(token_ns.max), "max",
     ILAP_TOKENS_TABLE},
    {0},
};

static void add_if_measured(ilap_arena *arena, ilap_numbers *list, double value) {
    if (value > 0) ILAP_PUSH(arena, list, value);
}

static void gather(ilap_arena *arena, const ilap_variant_result *variant, ilap_numbers *observed) {
    observed[ILAP_CALLS] = ilap_read_samples(arena, variant);
    ILAP_EACH_BLOCK (block, variant)
        ILAP_EACH (call, &block->token_ns)
            ILAP_EACH (token_ns, call)
                ILAP_PUSH(
                    arena,
                    &observed[token_ns == call->items ? ILAP_FIRST_TOKENS : ILAP_LATER_TOKENS],
                    *token_ns);
    ILAP_EACH (launch, &variant->launches) {
        add_if_measured(arena, &observed[ILAP_LOADS], launch->load_ns);
        add_if_measured(arena, &observed[ILAP_FIRST_CALLS], launch->first_call_ns);
        add_if_measured(arena, &observed[ILAP_PEAK_MEMORY], launch->peak_rss_bytes);
    }
    add_if_measured(arena, &observed[ILAP_COLD_LOADS], variant->cold_load_ns);
    add_if_measured(arena, &observed[ILAP_COLD_FIRST_CALLS], variant->cold_first_call_ns);
    for (size_t i = 0; i < ILAP_OBSERVED_KINDS; i++)
        if (observed[i].count) ilap_sort(observed[i].items, observed[i].count);
}

void ilap_add_measures(ilap_arena *arena, ilap_variant_result *variant, const ilap_series *series,
                       double level) {
    static const char *const unit_names[] = {"ns", "bytes", "count", "per_second"};
    ilap_arena scratch = {0};
    ilap_numbers observed[ILAP_OBSERVED_KINDS] = {0};
    ilap_estimate typical_call = ilap_series_latency(series, level);
    gather(&scratch, variant, observed);
    /* A result holds more of the tokens' times than has a column. */
    variant->first_token_ns = ilap_describe_times(&observed[ILAP_FIRST_TOKENS], ILAP_NO_ESTIMATE);
    variant->token_ns = ilap_describe_times(&observed[ILAP_LATER_TOKENS], ILAP_NO_ESTIMATE);
    for (const ilap_measure *measure = ilap_measures; measure->name; measure++) {
        ilap_evidence evidence = {observed[measure->observed],
                                  measure->observed == ILAP_CALLS ? typical_call : ILAP_NO_ESTIMATE,
                                  variant->tokens, measure->probability};
        ilap_estimate figure =
            evidence.sorted.count ? measure->estimator(&evidence) : ILAP_NO_ESTIMATE;
        /* A field that is a plain number takes the value alone, which comes first. */
        if (measure->size)
            memcpy((char *)variant + measure->offset, &figure, measure->size);
        else if (isfinite(figure.value))
            ILAP_PUSH(arena, &variant->measures,
                      {measure->name, figure, unit_names[measure->unit]});
    }
    ilap_arena_free(&scratch);
}

ilap_estimate ilap_figure_of(const ilap_variant_result *variant, const ilap_measure *measure) {
    ilap_estimate figure = ILAP_NO_ESTIMATE;
    memcpy(&figure, (const char *)variant + measure->offset, measure->size);
    ILAP_EACH (known, &variant->measures)
        if (!measure->size && ilap_equal(known->name, measure->name)) figure = known->estimate;
    return figure;
}
