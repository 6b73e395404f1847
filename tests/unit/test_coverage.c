/* Whether the intervals hold, on simulated runs that stop by the real rule. */
#include "support.h"

#include "core/base/random.h"
#include "core/stats/series.h"
#include "core/stats/stopping.h"
#include "core/stats/summary.h"

enum { TRIALS = 2000, ROUNDS = 5, CALLS = 3 };

typedef struct {
    const char *name;
    double speedup;
    double launch_spread; /* of one process's log time, for its whole life */
    bool heavy_tails;     /* in that spread, and as stalls in calls */
    double drift;         /* the machine's speed wanders by this much from block to block */
    double order_effect;  /* the process that starts first is slower by this much */
    size_t most_launches; /* what the budget allows */
} scenario;

static const scenario scenarios[] = {
    {"quiet", 1, 0.003, false, 0, 0, 20},
    {"stops soon after the fewest launches", 1, 0.008, false, 0, 0, 40},
    {"stops midway", 1, 0.012, false, 0.002, 0, 60},
    {"runs out of time", 1, 0.04, false, 0.005, 0, 12},
    {"heavy tails", 1, 0.008, true, 0.002, 0, 30},
    {"drift and start order", 1, 0.01, false, 0.02, 0.04, 20},
    {"a small difference, with everything", 1.05, 0.015, true, 0.01, 0.02, 20},
    {"a large difference, which stops early", 1.5, 0.035, true, 0.01, 0.02, 20},
    {"a close call, which gets a second stage", 1.02, 0.012, true, 0.005, 0.01, 30},
    {"a difference that is only just plain", 1.26, 0.025, true, 0.01, 0.02, 20},
    {"a slow model", 1.2, 0.03, false, 0.01, 0.02, 3},
};

/* Student's t with 3 degrees of freedom. */
static double heavy(ilap_random *random) {
    double squares = 0;
    for (int i = 0; i < 3; i++) squares += pow(random_normal(random), 2);
    return random_normal(random) / sqrt(squares / 3);
}

static double block_median(const scenario *s, ilap_random *random, double log_ns) {
    double calls[CALLS];
    for (int i = 0; i < CALLS; i++) {
        bool stalls = s->heavy_tails && ilap_random_unit(random) < 0.08;
        calls[i] = exp(log_ns + 0.01 * random_normal(random)) /
                   (stalls ? 1 - ilap_random_unit(random) : 1);
    }
    ilap_sort(calls, CALLS);
    return calls[CALLS / 2];
}

static void add_launch(ilap_arena *arena, const scenario *s, ilap_random *random, size_t first,
                       double *machine, ilap_series sides[2]) {
    double log_ns[2];
    ilap_numbers blocks[2] = {0};
    for (size_t side = 0; side < 2; side++)
        log_ns[side] = log(1e7 / (side ? s->speedup : 1)) + (side == first ? s->order_effect : 0) +
                       s->launch_spread * (s->heavy_tails ? heavy(random) : random_normal(random));
    for (int round = 0; round < ROUNDS; round++) {
        size_t order[2];
        ilap_random_order(random, order, 2);
        for (size_t turn = 0; turn < 2; turn++) {
            *machine += s->drift * (random_normal(random) + 0.2);
            ILAP_PUSH(arena, &blocks[order[turn]],
                      block_median(s, random, log_ns[order[turn]] + *machine));
        }
    }
    for (size_t side = 0; side < 2; side++) ILAP_PUSH(arena, &sides[side], blocks[side]);
}

/* `alone` stops on the first side's latency and estimates that, as a run of one variant does. */
static ilap_estimate simulate(const scenario *s, ilap_random *random, bool alone) {
    ilap_arena arena = {0};
    ilap_precision_goal goal = {ILAP_DEFAULT_PRECISION, ILAP_CONFIDENCE, !alone,
                                alone ? ILAP_NEVER_EARLY : ILAP_EARLY_AND_LATE, alone ? 0 : 0.02};
    ilap_series sides[2] = {0};
    double machine = 0, level = ILAP_CONFIDENCE;
    for (size_t launch = 0, first = 0; launch < s->most_launches; launch++) {
        first = launch % 2 ? !first : ilap_random_below(random, 2);
        add_launch(&arena, s, random, first, &machine, sides);
        if (!launch) continue;
        ilap_numbers logs = alone ? ilap_log_latencies(&arena, &sides[0])
                                  : ilap_log_speedups(&arena, &sides[0], &sides[1]);
        if (!ilap_goal_met(&goal, logs.items, logs.count)) continue;
        level = ilap_level_after_stopping(level);
        break;
    }
    ilap_estimate estimate = alone ? ilap_series_latency(&sides[0], level)
                                   : ilap_series_speedup(&sides[0], &sides[1], level);
    ilap_arena_free(&arena);
    return estimate;
}

TEST(the_speedup_interval_covers_the_truth) {
    for (const scenario *s = scenarios; s < scenarios + ILAP_COUNT(scenarios); s++) {
        ilap_random random = ilap_random_stream(1, s->name);
        double covered = 0, false_verdicts = 0;
        /* On the margin's very edge 2% are false by design, and few trials could not tell 2.5%. */
        int trials = s->speedup == 1.02 ? 5 * TRIALS : TRIALS;
        for (int trial = 0; trial < trials; trial++) {
            ilap_estimate speedup = simulate(s, &random, false);
            ilap_verdict verdict = ilap_judge(speedup, 0.02);
            covered += speedup.low <= s->speedup && s->speedup <= speedup.high;
            false_verdicts +=
                verdict == ILAP_SLOWER || verdict == (s->speedup == 1 ? ILAP_FASTER : ILAP_SAME);
        }
        print_message("%-40s covers %.1f%%, false verdicts %.2f%%\n", s->name,
                      100 * covered / trials, 100 * false_verdicts / trials);
        assert_true(covered / trials >= 0.93);
        assert_true(false_verdicts / trials <= 0.025);
    }
}

TEST(the_latency_interval_covers_the_truth) {
    static const scenario steady[] = {{"stops early", 1, 0.012, false, 0, 0, 40},
                                      {"uses the budget", 1, 0.05, false, 0, 0, 12}};
    for (const scenario *s = steady; s < steady + ILAP_COUNT(steady); s++) {
        ilap_random random = ilap_random_stream(2, s->name);
        double covered = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            ilap_estimate latency = simulate(s, &random, true);
            covered += latency.low <= 1e7 && 1e7 <= latency.high;
        }
        print_message("%-40s covers %.1f%%\n", s->name, 100 * covered / TRIALS);
        assert_true(covered / TRIALS >= 0.93);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_speedup_interval_covers_the_truth),
                                       cmocka_unit_test(the_latency_interval_covers_the_truth)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
