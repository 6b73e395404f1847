#include "measures/measure.h"

#include <math.h>
#include <string.h>

#include "core/base/suggest.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/stats/summary.h"

/* A rarer tail needs more calls than a result may hold. */
#define RAREST_PERCENT 0.001

#define TIME ILAP_NANOSECONDS, ILAP_LESS_IS_BETTER
#define FIELD(member)                                                                              \
    .offset = offsetof(ilap_variant_result, member),                                               \
    .size = sizeof(((ilap_variant_result *)0)->member)

#define SENSED(by) .shown_in = ILAP_WHEN_ASKED, .sensor = (by)
#define ENERGY(observed)                                                                           \
    ILAP_JOULES, ILAP_LESS_IS_BETTER, observed, &ilap_round_statistic, SENSED(ILAP_ENERGY_SENSOR), \
        .beside = "idle_power"

const char *const ilap_unit_names[] = {"ns",     "bytes", "count",  "per_second",
                                       "factor", "share", "joules", "watts"};

const ilap_measure ilap_measures[] = {
    {"median", TIME, ILAP_CALLS, &ilap_median_statistic, FIELD(latency_ns.median),
     .shown_in = ILAP_EVERY_VIEW},
    {"tokens_per_second", ILAP_PER_SECOND, ILAP_MORE_IS_BETTER, ILAP_PER_TOKEN,
     &ilap_token_rate_statistic, FIELD(tokens_per_second), "tokens/s", ILAP_ANSWERS_TABLE},
    {"items_per_second", ILAP_PER_SECOND, ILAP_MORE_IS_BETTER, ILAP_PER_ITEM, &ilap_rate_statistic,
     .heading = "items/s", .shown_in = ILAP_ANSWERS_FOR_ITEMS},
    {"realtime_factor", ILAP_FACTOR, ILAP_LESS_IS_BETTER, ILAP_PER_AUDIO, &ilap_mean_statistic,
     .heading = "real-time factor", .shown_in = ILAP_ANSWERS_TABLE},
    {"cold_load", TIME, ILAP_COLD_LOADS, &ilap_extreme_statistic, FIELD(cold_load_ns), "cold load"},
    {"cold_first", TIME, ILAP_COLD_FIRST_CALLS, &ilap_extreme_statistic, FIELD(cold_first_call_ns),
     "cold first"},
    {"load", TIME, ILAP_LOADS, &ilap_whole_median_statistic, FIELD(load_ns)},
    {"first", TIME, ILAP_FIRST_CALLS, &ilap_whole_median_statistic, FIELD(first_call_ns)},
    {"mean", TIME, ILAP_CALLS, &ilap_mean_statistic, FIELD(latency_ns.mean)},
    {"stddev", TIME, ILAP_CALLS, &ilap_stddev_statistic, FIELD(latency_ns.stddev)},
    {"min", TIME, ILAP_CALLS, &ilap_extreme_statistic, 0, FIELD(latency_ns.min)},
    {"p90", TIME, ILAP_CALLS, &ilap_quantile_statistic, 0.9, FIELD(latency_ns.p90)},
    {"p99", TIME, ILAP_CALLS, &ilap_quantile_statistic, 0.99, FIELD(latency_ns.p99)},
    {"max", TIME, ILAP_CALLS, &ilap_extreme_statistic, 1, FIELD(latency_ns.max)},
    {"memory", ILAP_BYTES, ILAP_LESS_IS_BETTER, ILAP_PEAK_MEMORY, &ilap_size_statistic,
     FIELD(peak_rss_bytes)},
    {"gpu_memory", ILAP_BYTES, ILAP_LESS_IS_BETTER, ILAP_GPU_MEMORY, &ilap_size_statistic,
     .heading = "GPU memory", .sensor = ILAP_GPU_SENSOR},
    {"cpu_time", TIME, ILAP_CPU_TIMES, &ilap_mean_statistic, SENSED(ILAP_CPU_SENSOR)},
    {"device_time", TIME, ILAP_DEVICE_TIMES, &ilap_round_statistic, SENSED(ILAP_DEVICE_SENSOR),
     .beside = "copy_time"},
    {"copy_time", TIME, ILAP_COPY_TIMES, &ilap_round_statistic, SENSED(ILAP_DEVICE_SENSOR)},
    {"energy", ENERGY(ILAP_CALL_ENERGY)},
    {"energy_per_item", ENERGY(ILAP_ITEM_ENERGY)},
    {"energy_per_token", ENERGY(ILAP_TOKEN_ENERGY)},
    {"power", ILAP_WATTS, ILAP_LESS_IS_BETTER, ILAP_POWER, &ilap_round_statistic,
     SENSED(ILAP_ENERGY_SENSOR), .beside = "idle_power"},
    {"idle_power", ILAP_WATTS, ILAP_LESS_IS_BETTER, ILAP_IDLE_POWER, &ilap_round_statistic,
     SENSED(ILAP_ENERGY_SENSOR)},
    {"calls", ILAP_ITEMS, ILAP_MORE_IS_BETTER, ILAP_CALLS, &ilap_count_statistic,
     FIELD(latency_ns.count)},
    {"first_token", TIME, ILAP_FIRST_TOKENS, &ilap_median_statistic, FIELD(first_token_ns.median),
     "first token", ILAP_TOKENS_TABLE},
    {"token", TIME, ILAP_LATER_TOKENS, &ilap_median_statistic, FIELD(token_ns.median),
     "each later token", ILAP_TOKENS_TABLE},
    {"token.p90", TIME, ILAP_LATER_TOKENS, &ilap_quantile_statistic, 0.9, FIELD(token_ns.p90),
     "p90", ILAP_TOKENS_TABLE},
    {"token.p99", TIME, ILAP_LATER_TOKENS, &ilap_quantile_statistic, 0.99, FIELD(token_ns.p99),
     "p99", ILAP_TOKENS_TABLE},
    {"token.max", TIME, ILAP_LATER_TOKENS, &ilap_extreme_statistic, 1, FIELD(token_ns.max), "max",
     ILAP_TOKENS_TABLE},
    {"requests_per_second", ILAP_PER_SECOND, ILAP_MORE_IS_BETTER, ILAP_COMPLETIONS,
     &ilap_round_statistic, .shown_in = ILAP_UNDER_LOAD},
    {"prompt_tokens_per_second", ILAP_PER_SECOND, ILAP_MORE_IS_BETTER, ILAP_TOKENS_READ,
     &ilap_round_statistic, .shown_in = ILAP_UNDER_LOAD},
    {"errors", ILAP_SHARE, ILAP_LESS_IS_BETTER, ILAP_FAILURES, &ilap_share_statistic,
     .shown_in = ILAP_UNDER_LOAD},
    {"queue", TIME, ILAP_QUEUE_TIMES, &ilap_mean_statistic, .shown_in = ILAP_UNDER_LOAD},
    {"late", TIME, ILAP_LATENESS, &ilap_mean_statistic, .shown_in = ILAP_UNDER_LOAD},
    {"in_flight", ILAP_ITEMS, ILAP_LESS_IS_BETTER, ILAP_IN_FLIGHT, &ilap_round_statistic,
     .shown_in = ILAP_UNDER_LOAD},

    {0},
};

static const ilap_measure *find_row(const char *name) {
    for (const ilap_measure *row = ilap_measures; row->name; row++)
        if (row->statistic->compare && ilap_equal(row->name, name)) return row;
    return NULL;
}

/* "median", "mean" or "pN". */
static bool choose_statistic(const char *word, ilap_measure *measure) {
    double percent = 50;
    ilap_error ignored;
    bool is_percentile = word[0] == 'p' && !word[1 + strspn(word + 1, "0123456789.")] &&
                         ilap_parse_real(word + 1, &percent, &ignored);
    measure->probability = percent / 100;
    measure->statistic = ilap_equal(word, "mean") ? &ilap_mean_statistic
                         : percent == 50          ? &ilap_median_statistic
                                                  : &ilap_quantile_statistic;
    return is_percentile || ilap_equal(word, "mean") || ilap_equal(word, "median");
}

static bool refuse_name(ilap_arena *arena, const char *name, ilap_error *error) {
    ilap_strings names = {0};
    for (const ilap_measure *row = ilap_measures; row->name; row++)
        if (row->statistic->compare) ILAP_PUSH(arena, &names, row->name);
    ilap_error_set(error, "there is no measure named '%s'", name);
    return ilap_hint_names(error, name, &names, "It takes any percentile, such as p95, and");
}

bool ilap_find_measure(ilap_arena *arena, const char *name, ilap_measure *measure,
                       ilap_error *error) {
    name = ilap_replace_char(arena, ilap_lowercase(arena, ilap_trim(arena, name)), '-', '_');
    const ilap_measure *row = find_row(name);
    if (row) {
        *measure = *row;
        return true;
    }
    size_t length = strcspn(name, ".");
    const ilap_measure *of = find_row(ilap_strndup(arena, name, length));
    bool is_of_part = of && name[length] &&
                      (of->observed == ILAP_FIRST_TOKENS || of->observed == ILAP_LATER_TOKENS ||
                       of->observed == ILAP_QUEUE_TIMES || of->observed == ILAP_LATENESS);
    *measure = (ilap_measure){name, TIME, is_of_part ? of->observed : ILAP_CALLS};
    if (!choose_statistic(is_of_part ? name + length + 1 : name, measure))
        return refuse_name(arena, name, error);
    if (fabs(100 * measure->probability - 50) <= 50 - RAREST_PERCENT / 2) return true;
    ilap_error_set(error, "'%s' is no percentile from p%g to p%g", name, RAREST_PERCENT,
                   100 - RAREST_PERCENT);
    return ILAP_HINT(error, "Write one such as p99.9 with its point.");
}

size_t ilap_values_needed(const ilap_measure *measure) {
    return measure->statistic == &ilap_quantile_statistic
               ? ilap_count_for_quantile(fmax(measure->probability, 1 - measure->probability))
               : 1;
}

bool ilap_needs_load(const ilap_measure *measure) { return measure->observed >= ILAP_QUEUE_TIMES; }

bool ilap_needs_items(const ilap_measure *measure) {
    return measure->observed == ILAP_PER_ITEM || measure->observed == ILAP_ITEM_ENERGY;
}

const char *ilap_explain_absence(ilap_arena *arena, const ilap_sensor_records *sensors,
                                 const ilap_measure *measure) {
    const ilap_sensor_record *sensor = ilap_find_sensor(sensors, measure->sensor);
    const char *reason =
        !measure->sensor ? NULL
        : sensor         ? sensor->absence
                 : ilap_format(arena, "it was not measured with --measure %s", measure->name);
    return ilap_format(arena, "it has no %s%s%s", measure->name, reason ? ": " : "",
                       reason ? reason : "");
}

bool ilap_needs_tokens(const ilap_measure *measure) {
    return measure->observed == ILAP_TOKENS_READ || measure->observed == ILAP_TOKEN_ENERGY ||
           measure->statistic == &ilap_token_rate_statistic ||
           measure->observed == ILAP_FIRST_TOKENS || measure->observed == ILAP_LATER_TOKENS;
}

ilap_estimate ilap_figure_of(const ilap_variant_result *variant, const ilap_measure *measure) {
    ilap_estimate figure = ILAP_NO_ESTIMATE;
    const ilap_figure *saved = ilap_find_figure(&variant->measures, measure->name);
    memcpy(&figure, (const char *)variant + measure->offset, measure->size);
    return saved && !measure->size ? saved->estimate : figure;
}
