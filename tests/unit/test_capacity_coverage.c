/* How often the intervals under load hold the truth, which comes from one long run of the same
 * simulated server. */
#include "queue_model.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/stats/summary.h"

enum { RUNS = 200, LONG_RUN = 600000, CALLS_PER_SPEED = 200 };
/* Of 200 runs at 95%, fewer hold by chance once in some hundred tries. */
#define LEAST_COVERAGE 0.91

/* Lindley's recursion, with nothing of the product's. The same seed at each rate keeps the
 * bisection steady. */
static double true_figure(const queue_model *model, double rate_per_s, const char *measure) {
    ilap_arena arena = {0};
    ilap_random random = {1};
    double *latencies_ns = ILAP_NEW(&arena, double, LONG_RUN), wait_ns = 0, service_ns = 0;
    for (size_t i = 0; i < LONG_RUN; i++) {
        if (i % CALLS_PER_SPEED == 0)
            service_ns = draw_around(&random, model->service_ns, model->round_spread);
        latencies_ns[i] = wait_ns + draw_around(&random, service_ns, model->call_spread);
        wait_ns =
            fmax(latencies_ns[i] + log1p(-ilap_random_unit(&random)) * ILAP_S / rate_per_s, 0);
    }
    if (*measure == 'p') ilap_sort(latencies_ns, LONG_RUN);
    double figure = *measure == 'p' ? ilap_quantile_of_sorted(latencies_ns, LONG_RUN,
                                                              strtod(measure + 1, NULL) / 100)
                                    : ilap_mean(latencies_ns, LONG_RUN);
    ilap_arena_free(&arena);
    return figure;
}

static double true_capacity(const queue_model *model, const char *measure, double bound) {
    double low = 0, high = ILAP_S / model->service_ns;
    for (int step = 0; step < 10; step++)
        *(true_figure(model, (low + high) / 2, measure) <= bound ? &low : &high) = (low + high) / 2;
    return (low + high) / 2;
}

typedef struct {
    double runs, given, held, errors, squares, widths;
} score;

static void add_run(score *s, ilap_estimate estimate, double truth) {
    s->runs++;
    s->errors += log(estimate.value / truth);
    s->squares += pow(log(estimate.value / truth), 2);
    if (!ilap_has_interval(estimate)) return;
    s->given++;
    s->held += estimate.low <= truth && truth <= estimate.high;
    s->widths += log(estimate.high / estimate.low) / 2;
}

static bool judge(const score *s, const char *what, double most_error) {
    printf("%-44s holds %.3f of %3.0f, bias %+.3f, error %.3f, half-width %.3f\n", what,
           s->held / s->given, s->given, s->errors / s->runs, sqrt(s->squares / s->runs),
           s->widths / s->given);
    return s->held / s->given >= LEAST_COVERAGE && s->given >= 0.8 * s->runs &&
           sqrt(s->squares / s->runs) <= most_error;
}

static const struct {
    const char *name;
    queue_model model;
    const char *measure;
    double bound_ms, seconds, most_error;
    size_t rounds;
} searches[] = {
    {"steady, mean=12ms", {5e6}, "mean", 12, 35, 0.03, 16},
    {"steady, p99=50ms", {5e6}, "p99", 50, 35, 0.06, 16},
    {"steady, p99=20ms", {5e6}, "p99", 20, 35, 0.1, 16},
    {"steady, p99=300ms, near saturation", {5e6}, "p99", 300, 35, 0.05, 16},
    {"a noisy server, p99=50ms", {5e6, 0.5, 0.05, true}, "p99", 50, 35, 0.09, 16},
    {"15 ms and noisy, p99=50ms", {15e6, 0.15, 0.05}, "p99", 50, 35, 0.25, 16},
    {"short of time, mean=12ms", {5e6, 0.2, 0.03}, "mean", 12, 6, 0.09, 12},
    {"slow, mean=1s", {4e8, 0.2, 0.03, true}, "mean", 1000, 80, 0.2, 14},
};

TEST(a_capacity_lies_in_its_interval) {
    bool all_hold = true;
    for (size_t i = 0; i < ILAP_COUNT(searches); i++) {
        ilap_limits limits = limit_of(arena, searches[i].measure, searches[i].bound_ms * ILAP_MS);
        double truth = true_capacity(&searches[i].model, searches[i].measure, limits.items->bound);
        ilap_random random = {i};
        score s = {0};
        for (int run = 0; run < RUNS; run++) {
            ilap_arena own = {0};
            ilap_throughput found =
                search_model(&own, &searches[i].model, &limits, searches[i].seconds,
                             searches[i].rounds, ilap_random_next(&random), &random);
            ilap_estimate capacity = ilap_estimate_capacity(&found, &limits, ILAP_CONFIDENCE);
            if (capacity.value > 0) add_run(&s, capacity, truth);
            ilap_arena_free(&own);
        }
        all_hold &= judge(&s, searches[i].name, searches[i].most_error) && s.runs >= 0.97 * RUNS;
    }
    assert_true(all_hold);
}

TEST(a_ratio_of_capacities_lies_in_its_interval) {
    bool all_hold = true;
    for (int i = 0; i < 4; i++) {
        const char *measure = i % 2 ? "p99" : "mean";
        queue_model first = {5e6, 0.2, 0.03}, second = {i < 2 ? 5e6 : 4e6, 0.2, 0.03};
        ilap_limits limits = limit_of(arena, measure, i % 2 ? 50e6 : 12e6);
        double truth = true_capacity(&second, measure, limits.items->bound) /
                       true_capacity(&first, measure, limits.items->bound);
        ilap_random random = {(uint64_t)i};
        score s = {0};
        for (int run = 0; run < RUNS; run++) {
            ilap_arena own = {0};
            uint64_t arrivals = ilap_random_next(&random);
            ilap_throughput a = search_model(&own, &first, &limits, 20, 16, arrivals, &random),
                            b = search_model(&own, &second, &limits, 20, 16, arrivals, &random);
            add_run(&s, ilap_compare_capacities(&b, &a, &limits, ILAP_CONFIDENCE), truth);
            ilap_arena_free(&own);
        }
        all_hold &=
            judge(&s, ilap_format(arena, "a ratio of %.2f, by the %s", truth, measure), 0.09);
    }
    assert_true(all_hold);
}

TEST(a_latency_at_a_rate_lies_in_its_interval) {
    static const double rates[] = {60, 120, 170};
    bool all_hold = true;
    for (size_t i = 0; i < 2 * ILAP_COUNT(rates); i++) {
        const char *measure = i % 2 ? "p99" : "mean";
        queue_model model = {5e6};
        double truth = true_figure(&model, rates[i / 2], measure);
        ilap_random random = {i};
        score s = {0};
        for (int run = 0; run < RUNS; run++) {
            ilap_arena own = {0};
            ilap_throughput found = run_model_at(&own, &model, rates[i / 2], 17, 12, &random);
            add_run(&s, figure_at_point(&own, &found, measure), truth);
            ilap_arena_free(&own);
        }
        all_hold &=
            judge(&s, ilap_format(arena, "the %s at %g a second", measure, rates[i / 2]), 0.3);
    }
    assert_true(all_hold);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_capacity_lies_in_its_interval),
                                       cmocka_unit_test(a_ratio_of_capacities_lies_in_its_interval),
                                       cmocka_unit_test(a_latency_at_a_rate_lies_in_its_interval)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
