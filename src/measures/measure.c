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
     .shown_in = ILAP_EVERY_VIEW, .is_followed = true, .meaning = "the time of a usual call"},
    {"tokens_per_second", ILAP_PER_SECOND, ILAP_MORE_IS_BETTER, ILAP_PER_TOKEN,
     &ilap_token_rate_statistic, FIELD(tokens_per_second), "tokens/s", ILAP_ANSWERS_TABLE,
     .is_followed = true,
     .meaning = "a language model's tokens in a call, over its median time; with --requests, all "
                "tokens over all the time"},
    {"items_per_second", ILAP_PER_SECOND, ILAP_MORE_IS_BETTER, ILAP_PER_ITEM, &ilap_rate_statistic,
     .heading = "items/s", .shown_in = ILAP_ANSWERS_FOR_ITEMS,
     .meaning = "all items over all the time; an item is a row of the batch, or what --items says"},
    {"realtime_factor", ILAP_FACTOR, ILAP_LESS_IS_BETTER, ILAP_PER_AUDIO, &ilap_mean_statistic,
     .heading = "real-time factor", .shown_in = ILAP_ANSWERS_TABLE, .is_followed = true,
     .meaning = "all the time, over the length of the audio that went in or came out; below 1 is "
                "faster than real time"},
    {"cold_load", TIME, ILAP_COLD_LOADS, &ilap_extreme_statistic, FIELD(cold_load_ns), "cold load"},
    {"cold_first", TIME, ILAP_COLD_FIRST_CALLS, &ilap_extreme_statistic, FIELD(cold_first_call_ns),
     "cold first"},
    {"load", TIME, ILAP_LOADS, &ilap_whole_median_statistic, FIELD(load_ns), .is_followed = true,
     .meaning =
         "opening the model, with the runtime's library loaded and the file in the page cache"},
    {"first", TIME, ILAP_FIRST_CALLS, &ilap_whole_median_statistic, FIELD(first_call_ns),
     .meaning = "the first call of a process"},
    {"mean", TIME, ILAP_CALLS, &ilap_mean_statistic, FIELD(latency_ns.mean), .is_followed = true,
     .meaning = "the mean time of a call"},
    {"stddev", TIME, ILAP_CALLS, &ilap_stddev_statistic, FIELD(latency_ns.stddev)},
    {"min", TIME, ILAP_CALLS, &ilap_extreme_statistic, 0, FIELD(latency_ns.min)},
    {"p90", TIME, ILAP_CALLS, &ilap_quantile_statistic, 0.9, FIELD(latency_ns.p90),
     .meaning = "nine calls in ten take at most this"},
    {"p99", TIME, ILAP_CALLS, &ilap_quantile_statistic, 0.99, FIELD(latency_ns.p99),
     .is_followed = true,
     .meaning = "99 calls in 100 take at most this; any pN from p0.001 to p99.999 works too"},
    {"max", TIME, ILAP_CALLS, &ilap_extreme_statistic, 1, FIELD(latency_ns.max)},
    {"memory", ILAP_BYTES, ILAP_LESS_IS_BETTER, ILAP_PEAK_MEMORY, &ilap_size_statistic,
     FIELD(peak_rss_bytes), .is_followed = true,
     .meaning = "the worker's peak resident memory, runtime included, but not that of processes "
                "that it starts or of a GPU"},
    {"gpu_memory", ILAP_BYTES, ILAP_LESS_IS_BETTER, ILAP_GPU_MEMORY, &ilap_size_statistic,
     .heading = "GPU memory", .sensor = ILAP_GPU_SENSOR, .is_followed = true,
     .meaning = "the most memory that the worker held on an NVIDIA GPU"},
    {"cpu_time", TIME, ILAP_CPU_TIMES, &ilap_mean_statistic, SENSED(ILAP_CPU_SENSOR),
     .meaning = "the CPU time of a call, over all threads"},
    {"device_time", TIME, ILAP_DEVICE_TIMES, &ilap_round_statistic, SENSED(ILAP_DEVICE_SENSOR),
     .beside = "copy_time", .meaning = "the time that a device worked in a call"},
    {"copy_time", TIME, ILAP_COPY_TIMES, &ilap_round_statistic, SENSED(ILAP_DEVICE_SENSOR),
     .meaning = "the time of a call's copies to and from the device"},
    {"energy", ENERGY(ILAP_CALL_ENERGY), .is_followed = true,
     .meaning = "the energy of a call, idle draw included"},
    {"energy_per_item", ENERGY(ILAP_ITEM_ENERGY), .meaning = "the same for one item"},
    {"energy_per_token", ENERGY(ILAP_TOKEN_ENERGY), .meaning = "the same for one token"},
    {"power", ILAP_WATTS, ILAP_LESS_IS_BETTER, ILAP_POWER, &ilap_round_statistic,
     SENSED(ILAP_ENERGY_SENSOR), .beside = "idle_power", .meaning = "the mean draw during calls"},
    {"idle_power", ILAP_WATTS, ILAP_LESS_IS_BETTER, ILAP_IDLE_POWER, &ilap_round_statistic,
     SENSED(ILAP_ENERGY_SENSOR), .meaning = "the draw with no calls"},
    {"calls", ILAP_ITEMS, ILAP_MORE_IS_BETTER, ILAP_CALLS, &ilap_count_statistic,
     FIELD(latency_ns.count)},
    {"first_token", TIME, ILAP_FIRST_TOKENS, &ilap_median_statistic, FIELD(first_token_ns.median),
     "first token", ILAP_TOKENS_TABLE, .is_followed = true,
     .meaning = "the median time to the first token; first_token.p99 or first_token.mean names "
                "another statistic"},
    {"token", TIME, ILAP_LATER_TOKENS, &ilap_median_statistic, FIELD(token_ns.median),
     "each later token", ILAP_TOKENS_TABLE,
     .meaning = "the median time between later tokens; token.p99 names another statistic"},
    {"token.p90", TIME, ILAP_LATER_TOKENS, &ilap_quantile_statistic, 0.9, FIELD(token_ns.p90),
     "p90", ILAP_TOKENS_TABLE},
    {"token.p99", TIME, ILAP_LATER_TOKENS, &ilap_quantile_statistic, 0.99, FIELD(token_ns.p99),
     "p99", ILAP_TOKENS_TABLE},
    {"token.max", TIME, ILAP_LATER_TOKENS, &ilap_extreme_statistic, 1, FIELD(token_ns.max), "max",
     ILAP_TOKENS_TABLE},
    {"requests_per_second", ILAP_PER_SECOND, ILAP_MORE_IS_BETTER, ILAP_COMPLETIONS,
     &ilap_round_statistic, .shown_in = ILAP_UNDER_LOAD, .is_followed = true,
     .meaning = "under load, the requests completed; with a search, the capacity"},
    {"prompt_tokens_per_second", ILAP_PER_SECOND, ILAP_MORE_IS_BETTER, ILAP_TOKENS_READ,
     &ilap_round_statistic, .shown_in = ILAP_UNDER_LOAD,
     .meaning = "under load, the prompts' tokens that were read"},
    {"errors", ILAP_SHARE, ILAP_LESS_IS_BETTER, ILAP_FAILURES, &ilap_share_statistic,
     .shown_in = ILAP_UNDER_LOAD, .meaning = "under load, the share of requests that failed"},
    {"queue", TIME, ILAP_QUEUE_TIMES, &ilap_mean_statistic, .shown_in = ILAP_UNDER_LOAD,
     .meaning = "under load, the mean time that a request waited for a stream"},
    {"late", TIME, ILAP_LATENESS, &ilap_mean_statistic, .shown_in = ILAP_UNDER_LOAD,
     .meaning = "under load, how late inferlap sent a request, on average"},
    {"in_flight", ILAP_ITEMS, ILAP_LESS_IS_BETTER, ILAP_IN_FLIGHT, &ilap_round_statistic,
     .shown_in = ILAP_UNDER_LOAD,
     .meaning = "under load, the mean number of requests that were unanswered"},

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
