/* Figures over a set of requests, on seeded samples. */
#include "support.h"

#include "core/stats/summary.h"
#include "measures/subject.h"

TEST(every_run_of_the_order_is_spread_evenly) {
    ilap_random random = ilap_random_stream(1, "order");
    for (int trial = 0; trial < 300; trial++) {
        size_t count = 1 + ilap_random_below(&random, 700), *order = ILAP_NEW(arena, size_t, count),
               first = ilap_random_below(&random, count),
               length = 1 + ilap_random_below(&random, count),
               bound = ilap_random_below(&random, count), below = 0;
        bool *seen = ILAP_NEW(arena, bool, count);
        ilap_random_even_order(&random, order, count);
        for (size_t i = 0; i < count; i++) {
            assert_false(seen[order[i]]);
            seen[order[i]] = true;
            below += i < length && order[(first + i) % count] < bound;
        }
        /* A random order would be off by ten or more. */
        ASSERT_NEAR((double)below, (double)(length * bound) / (double)count, 4);
    }
}

TEST(equal_weights_change_no_figure) {
    ilap_random random = ilap_random_stream(1, "weights");
    ilap_series groups = {0}, weights = {0};
    for (size_t group = 0; group < 5; group++) {
        ilap_numbers values = {0}, alike = {0};
        for (size_t i = 0; i < 70 + group; i++) {
            ILAP_PUSH(arena, &values, exp(random_normal(&random)));
            ILAP_PUSH(arena, &alike, 0.3);
        }
        ILAP_PUSH(arena, &groups, values);
        ILAP_PUSH(arena, &weights, alike);
    }
    ilap_pool weighted = ilap_make_weighted_pool(arena, groups, weights),
              plain = ilap_make_pool(arena, groups);
    ASSERT_NEAR(ilap_pool_mean(&weighted, 0.95).high, ilap_pool_mean(&plain, 0.95).high, 1e-9);
    for (int percent = 0; percent <= 100; percent++)
        ASSERT_NEAR(ilap_weighted_quantile(&weighted.sorted, percent / 100.0),
                    ilap_weighted_quantile(&plain.sorted, percent / 100.0), 1e-9);
    ASSERT_NEAR(ilap_pool_quantile(&weighted, 0.9, 0.95).high,
                ilap_pool_quantile(&plain, 0.9, 0.95).high, 1e-9);
}

enum { REQUESTS = 400, LAUNCHES = 6, TRIALS = 200 };
#define SLOWDOWN 1.05

/* The order knows nothing of the costs, as when time does not go with size. */
static void draw_run(ilap_arena *arena, ilap_random *random, const double *costs, size_t calls,
                     ilap_launches pair[2]) {
    size_t order[REQUESTS];
    ilap_random_even_order(random, order, REQUESTS);
    for (size_t launch = 0; launch < LAUNCHES; launch++)
        for (size_t side = 0; side < 2; side++) {
            double luck = exp(0.02 * random_normal(random)) * (side ? SLOWDOWN : 1);
            ilap_launch own = {0};
            for (size_t i = 0; i < calls; i++) {
                size_t request = order[(launch * calls + i) % REQUESTS];
                ilap_block block = {0};
                ILAP_PUSH(arena, &block.requests, (double)request);
                ILAP_PUSH(arena, &block.samples_ns,
                          costs[request] * luck * exp(0.03 * random_normal(random)));
                ILAP_PUSH(arena, &own.blocks, block);
            }
            ILAP_PUSH(arena, &pair[side], own);
        }
}

static bool holds(ilap_estimate estimate, double truth) {
    return estimate.low <= truth && truth <= estimate.high;
}

TEST(the_intervals_hold_the_whole_sets_figures) {
    static const char *const names[] = {"median", "mean", "p90", "items_per_second"};
    ilap_random random = ilap_random_stream(1, "coverage");
    for (size_t calls = 12; calls < 200; calls *= 3) {
        int held[2 * ILAP_COUNT(names)] = {0};
        for (int trial = 0; trial < TRIALS; trial++) {
            ilap_arena own = {0};
            double costs[REQUESTS];
            for (size_t i = 0; i < REQUESTS; i++)
                costs[i] = 1e6 * exp(0.7 * random_normal(&random));
            ilap_launches pair[2] = {{0}};
            draw_run(&own, &random, costs, calls, pair);
            ilap_sort(costs, REQUESTS);
            double mean = SLOWDOWN * ilap_mean(costs, REQUESTS),
                   truths[] = {SLOWDOWN * ilap_median(costs, REQUESTS), mean,
                               SLOWDOWN * ilap_quantile_of_sorted(costs, REQUESTS, 0.9),
                               1e9 / mean};
            ilap_observations theirs = {&own, &pair[0], .items = 1},
                              ours = {&own, &pair[1], .items = 1};
            ilap_subject subject = {.own = &ours,
                                    .theirs = &theirs,
                                    .baseline_name = "b",
                                    .paired = true,
                                    .own_level = ILAP_CONFIDENCE,
                                    .change_level = ILAP_CONFIDENCE};
            for (size_t i = 0; i < ILAP_COUNT(names); i++) {
                ilap_measure measure;
                assert_true(ilap_find_measure(&own, names[i], &measure, error));
                ilap_figure figure = ilap_take_figure(&subject, &measure);
                held[2 * i] += holds(figure.estimate, truths[i]);
                held[2 * i + 1] +=
                    holds(figure.change.ratio,
                          measure.direction == ILAP_MORE_IS_BETTER ? 1 / SLOWDOWN : SLOWDOWN);
            }
            ilap_arena_free(&own);
        }
        for (size_t i = 0; i < ILAP_COUNT(held); i++) {
            print_message("%zu calls, %s%s: %d of %d\n", LAUNCHES * calls, names[i / 2],
                          i % 2 ? " change" : "", held[i], TRIALS);
            assert_true(held[i] >= 0.92 * TRIALS);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_run_of_the_order_is_spread_evenly),
                                       cmocka_unit_test(equal_weights_change_no_figure),
                                       cmocka_unit_test(the_intervals_hold_the_whole_sets_figures)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
