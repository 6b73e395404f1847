/* Whether the intervals of the mean, of p99 and of their changes hold, on simulated runs. */
#include "support.h"

#include "core/stats/pool.h"
#include "core/stats/summary.h"

enum { TRIALS = 1000, LAUNCHES_FOR_TRUTH = 50000, CALLS_FOR_TRUTH = 10 };

typedef struct {
    const char *name;
    size_t launches, calls;
    double launch_spread;  /* of one process's log time, for its whole life; twice that in the
                              variant */
    double machine_spread; /* the same, shared by the two variants of a launch */
    double call_spread;
    double stall_share;  /* of calls; twice that in the variant */
    double stall_spread; /* of the log of that share, between launches */
    double stall_index;  /* of the Pareto distribution of a stall's length; 0 for 20 calls' time */
} scenario;

static const scenario scenarios[] = {
    {"launches differ more than calls", 6, 100, 0.03, 0, 0.005},
    {"launches and calls differ alike", 8, 60, 0.05, 0, 0.05},
    {"the machine's speed changes", 8, 60, 0.01, 0.15, 0.03},
    {"log-normal calls", 6, 100, 0.03, 0.02, 0.8},
    {"Pareto stalls", 10, 100, 0.03, 0.02, 0.02, 0.05, 0, 2.5},
    {"Pareto stalls of infinite variance", 10, 100, 0.03, 0.02, 0.02, 0.05, 0, 1.8},
    {"the fewest calls for p99", 6, 50, 0.03, 0.02, 0.02, 0.05, 0, 2.5},
    {"one call in 25 takes 20 times as long", 6, 100, 0.03, 0.02, 0.02, 0.04},
    {"one in 125 does, on the edge of p99", 8, 100, 0.03, 0.02, 0.02, 0.008},
    {"stalls crowd into some launches", 10, 100, 0.03, 0.02, 0.02, 0.03, 0.8, 2.5},
    {"three launches", 3, 200, 0.03, 0.02, 0.02, 0.05, 0.3, 2.5},
};

static ilap_numbers draw_launch(ilap_arena *arena, const scenario *s, ilap_random *random,
                                bool is_variant, double machine, size_t calls) {
    ilap_numbers times = {ILAP_NEW(arena, double, calls), calls};
    double level = machine + s->launch_spread * (1 + is_variant) * random_normal(random) +
                   (is_variant ? 0.1 : 0),
           share = s->stall_share * (1 + is_variant) * exp(s->stall_spread * random_normal(random));
    ILAP_EACH (time, &times) {
        *time = exp(level + s->call_spread * random_normal(random));
        if (ilap_random_unit(random) < share)
            *time *= s->stall_index > 0 ? 3 * pow(1 - ilap_random_unit(random), -1 / s->stall_index)
                                        : 20;
    }
    return times;
}

static void draw_run(ilap_arena *arena, const scenario *s, ilap_random *random, size_t launches,
                     size_t calls, ilap_pool pools[2]) {
    ilap_series sides[2] = {0};
    for (size_t launch = 0; launch < launches; launch++) {
        double machine = s->machine_spread * random_normal(random);
        for (size_t side = 0; side < 2; side++)
            ILAP_PUSH(arena, &sides[side], draw_launch(arena, s, random, side, machine, calls));
    }
    for (size_t side = 0; side < 2; side++) pools[side] = ilap_make_pool(arena, sides[side]);
}

enum { FIGURES = 6 };
static const char *const figure_names[FIGURES] = {"mean", "change", "apart",
                                                  "p99",  "change", "apart"};

static void estimate_all(const ilap_pool pools[2], ilap_estimate figures[FIGURES]) {
    figures[0] = ilap_pool_mean(&pools[0], ILAP_CONFIDENCE);
    figures[3] = ilap_pool_quantile(&pools[0], 0.99, ILAP_CONFIDENCE);
    for (size_t apart = 0; apart < 2; apart++) {
        figures[1 + apart] = ilap_pool_mean_ratio(&pools[1], &pools[0], !apart, ILAP_CONFIDENCE);
        figures[4 + apart] =
            ilap_pool_quantile_ratio(&pools[1], &pools[0], 0.99, !apart, ILAP_CONFIDENCE);
    }
}

/* The plain mean and p99 of half a million calls from very many launches. */
static void find_truth(const scenario *s, ilap_random *random, double truth[FIGURES]) {
    ilap_arena arena = {0};
    ilap_pool pools[2];
    double means[2], tails[2];
    draw_run(&arena, s, random, LAUNCHES_FOR_TRUTH, CALLS_FOR_TRUTH, pools);
    for (size_t side = 0; side < 2; side++) {
        const ilap_weighted *all = &pools[side].sorted;
        means[side] = ilap_mean(all->items, all->count);
        tails[side] = all->items[all->count / 100 * 99];
    }
    truth[0] = means[0];
    truth[1] = truth[2] = means[1] / means[0];
    truth[3] = tails[0];
    truth[4] = truth[5] = tails[1] / tails[0];
    ilap_arena_free(&arena);
}

TEST(the_intervals_cover_the_truth) {
    double worst = 1;
    for (const scenario *s = scenarios; s < scenarios + ILAP_COUNT(scenarios); s++) {
        ilap_random random = ilap_random_stream(1, s->name);
        double truth[FIGURES], covered[FIGURES] = {0};
        find_truth(s, &random, truth);
        for (int trial = 0; trial < TRIALS; trial++) {
            ilap_arena own = {0};
            ilap_pool pools[2];
            ilap_estimate figures[FIGURES];
            draw_run(&own, s, &random, s->launches, s->calls, pools);
            estimate_all(pools, figures);
            for (size_t i = 0; i < FIGURES; i++)
                covered[i] += ilap_has_interval(figures[i]) && figures[i].low <= truth[i] &&
                              truth[i] <= figures[i].high;
            ilap_arena_free(&own);
        }
        print_message("%-40s", s->name);
        for (size_t i = 0; i < FIGURES; i++) {
            print_message(" %s %5.1f%%", figure_names[i], 100 * covered[i] / TRIALS);
            worst = fmin(worst, covered[i] / TRIALS);
        }
        print_message("\n");
    }
    assert_true(worst >= 0.93);
}

/* An interval that covers by being endless would be of no use. */
TEST(a_planted_tail_is_found_and_a_calm_one_is_cleared) {
    static const scenario calm = {"calm", 8, 120, 0.005, 0.02, 0.02},
                          stalling = {"stalling", 8, 120, 0.01, 0.02, 0.02, 0.04};
    ilap_random random = ilap_random_stream(1, "power");
    int found = 0, cleared = 0;
    for (int trial = 0; trial < 100; trial++) {
        ilap_pool quiet[2], slow[2];
        draw_run(arena, &calm, &random, calm.launches, calm.calls, quiet);
        draw_run(arena, &stalling, &random, calm.launches, calm.calls, slow);
        found += ilap_pool_quantile_ratio(slow, quiet, 0.99, false, ILAP_CONFIDENCE).low > 1.5 &&
                 ilap_pool_mean_ratio(slow, quiet, false, ILAP_CONFIDENCE).low > 1.05;
        /* The variant is 10.5% slower throughout. */
        cleared +=
            ilap_pool_quantile_ratio(&quiet[1], quiet, 0.99, true, ILAP_CONFIDENCE).high < 1.25;
    }
    print_message("found %d, cleared %d\n", found, cleared);
    assert_true(found >= 90 && cleared >= 90);
}

TEST(too_few_calls_bound_a_tail_on_one_side_only) {
    ilap_random random = ilap_random_stream(1, "few");
    ilap_pool pools[2];
    draw_run(arena, &scenarios[0], &random, 2, 149, pools);
    ilap_estimate high = ilap_pool_quantile(pools, 0.99, ILAP_CONFIDENCE),
                  low = ilap_pool_quantile(pools, 0.01, ILAP_CONFIDENCE);
    assert_true(isinf(high.high) && high.low > 0.8 && low.low == 0 && low.high < 1.2);
    draw_run(arena, &scenarios[0], &random, 1, 1000, pools);
    assert_false(ilap_has_interval(ilap_pool_mean(pools, ILAP_CONFIDENCE)));
    assert_false(ilap_has_interval(ilap_pool_quantile(pools, 0.99, ILAP_CONFIDENCE)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_intervals_cover_the_truth),
        cmocka_unit_test(a_planted_tail_is_found_and_a_calm_one_is_cleared),
        cmocka_unit_test(too_few_calls_bound_a_tail_on_one_side_only)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
