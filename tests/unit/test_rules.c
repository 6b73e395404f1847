/* The rules for verdicts, stopping, warm-up and sharing out time. */
#include "support.h"

#include "core/base/random.h"
#include "core/stats/series.h"
#include "core/stats/settle.h"
#include "core/stats/stopping.h"
#include "measuring/runner/budget.h"
#include "plan/command_settings.h"

TEST(verdicts_follow_the_margin) {
    assert_int_equal(ilap_judge((ilap_estimate){1.015, 1.011, 1.019}, 0.02), ILAP_SAME);
    assert_int_equal(ilap_judge((ilap_estimate){1.02, 1.011, 1.03}, 0.02), ILAP_FASTER);
    assert_int_equal(ilap_judge((ilap_estimate){1.02, 1.005, 1.035}, 0.02), ILAP_UNCLEAR);
    assert_int_equal(ilap_judge((ilap_estimate){0.95, 0.92, 0.98}, 0.02), ILAP_SLOWER);
    assert_int_equal(ilap_judge((ilap_estimate){3, NAN, NAN}, 0.02), ILAP_UNCLEAR);
    assert_int_equal(ilap_judge_one_launch((ilap_estimate){1, 0.999, 1.001}, 0.02), ILAP_UNCLEAR);
    assert_int_equal(ilap_judge_one_launch((ilap_estimate){1.08, 1.07, 1.09}, 0.02), ILAP_UNCLEAR);
    assert_int_equal(ilap_judge_one_launch((ilap_estimate){1.5, 1.4, 1.6}, 0.02), ILAP_FASTER);
}

TEST(swapping_the_variants_mirrors_the_verdict) {
    static const ilap_verdict mirrored[] = {ILAP_UNCLEAR, ILAP_SAME, ILAP_SLOWER, ILAP_FASTER};
    ilap_random random = {1};
    for (int i = 0; i < 5000; i++) {
        double value = exp(0.03 * random_normal(&random)),
               width = exp(0.03 * ilap_random_unit(&random));
        assert_int_equal(
            ilap_judge((ilap_estimate){1 / value, 1 / value / width, width / value}, 0.02),
            mirrored[ilap_judge((ilap_estimate){value, value / width, value * width}, 0.02)]);
    }
}

TEST(a_close_call_gets_one_finer_stage_and_a_plain_difference_hurries) {
    ilap_precision_goal goal = {0.01, ILAP_CONFIDENCE, true, ILAP_EARLY, 0.02};
    double close[24], plain[] = {0.38, 0.42, 0.38, 0.42};
    for (size_t i = 0; i < ILAP_COUNT(close); i++) close[i] = i % 2 ? 0.0212 : 0.0092;
    assert_false(ilap_goal_met(&goal, close, 7));
    /* Its interval has cleared the line by now, which ends nothing. */
    ilap_estimate cleared = ilap_estimate_exp(
        ilap_mean_estimate(close, 10, ilap_level_after_stopping(ILAP_CONFIDENCE)));
    assert_int_equal(ilap_judge(cleared, 0.02), ILAP_FASTER);
    assert_false(ilap_goal_met(&goal, close, 10));
    assert_true(ilap_goal_met(&goal, close, 14));
    assert_true(ilap_goal_met(&goal, plain, 4));
    assert_false(ilap_goal_met(&goal, plain, 3));
    double rough[] = {0.3, 0.5, 0.36, 0.44};
    assert_false(ilap_goal_met(&goal, rough, 4));
    goal.early_stop = ILAP_EARLY_AND_LATE;
    assert_true(ilap_goal_met(&goal, rough, 4));
    assert_false(ilap_goal_met(&goal, rough, 3));
    goal.threshold = exp(0.39);
    assert_false(ilap_goal_met(&goal, plain, 4));
    goal = (ilap_precision_goal){0.01, ILAP_CONFIDENCE, true};
    assert_true(ilap_goal_met(&goal, close, 7));
}

TEST(stopping_ignores_whether_the_interval_clears_one) {
    ilap_precision_goal goal = {0.01, ILAP_CONFIDENCE, true};
    double clear[] = {0.03, 0.07, 0.03, 0.07, 0.03, 0.07},
           large[] = {0.48, 0.52, 0.48, 0.52, 0.48, 0.52}, tight[6] = {0};
    assert_false(ilap_goal_met(&goal, clear, 6));
    assert_true(ilap_goal_met(&goal, large, 6));
    assert_true(ilap_goal_met(&goal, tight, 6));
    assert_false(ilap_goal_met(&goal, tight, 5));
    goal.relax_for_large = false;
    assert_false(ilap_goal_met(&goal, large, 6));
}

TEST(warm_up_ends_when_times_stop_falling) {
    ilap_random random = {2};
    int early = 0, late = 0;
    for (int trial = 0; trial < 200; trial++) {
        double decay[300], step[300], flat[300];
        for (int i = 0; i < 300; i++) {
            flat[i] = exp(0.02 * random_normal(&random));
            decay[i] = flat[i] * (1 + 2 * exp(-i / 20.0));
            step[i] = flat[i] * (i < 80 ? 1.5 : 1);
        }
        early += ilap_has_settled(decay, 12) + ilap_has_settled(decay, 60);
        late += ilap_has_settled(decay, 300) + ilap_has_settled(flat, 12);
        assert_in_range(ilap_slow_start(step, 300), 75, 100);
        assert_int_equal(ilap_slow_start(flat, 300), 0);
    }
    assert_in_range(early, 0, 4);
    assert_in_range(late, 370, 400);
}

TEST(drift_shows_only_when_launches_agree) {
    ilap_series rising = {0}, mixed = {0};
    for (int launch = 0; launch < 8; launch++) {
        ilap_numbers up = {0}, down = {0};
        for (int round = 0; round < 6; round++) {
            ILAP_PUSH(arena, &up, pow(1.05, round));
            ILAP_PUSH(arena, &down, pow(1.05, -round));
        }
        ILAP_PUSH(arena, &rising, up);
        ILAP_PUSH(arena, &mixed, launch % 2 ? up : down);
    }
    ASSERT_NEAR(ilap_series_drift(&rising, 0.99).low, pow(1.05, 4), 1e-9);
    assert_true(ilap_series_drift(&mixed, 0.99).low < 1);
}

typedef struct {
    size_t launches;
    double seconds;
} outcome;

/* Plays a run of two variants that never reaches its precision. */
static outcome play(ilap_arena *arena, const char *time, ilap_pace pace, double load_s,
                    double call_s) {
    ilap_assignments settings = {0};
    ilap_error error;
    if (time)
        assert_true(ilap_assign(arena, &settings, &ilap_time_setting, ILAP_FROM_FLAG, "--time",
                                time, &error));
    ilap_budget budget = ilap_make_budget(&settings, 2);
    double call_ns = call_s * ILAP_S, now_ns = 0;
    size_t calls =
        ilap_block_calls(&budget, call_ns, 0) + ilap_rewarm_calls(&budget, call_ns, true);
    ilap_group_cost cost = {.share = 1,
                            .setup_ns = 2 * (load_s * ILAP_S + 2 * call_ns),
                            .round_ns = 2 * (double)calls * call_ns};
    for (bool more = true; more;) {
        cost.launch_start_ns = now_ns;
        ilap_round_plan plan = ilap_plan_rounds(&budget, &cost);
        size_t rounds = 0;
        while (ilap_wants_round(&plan, pace, rounds, (double)rounds * cost.round_ns, cost.round_ns))
            rounds++;
        double took_ns = cost.setup_ns + (double)rounds * cost.round_ns;
        now_ns += took_ns;
        cost.timing_before_ns = took_ns - cost.setup_ns;
        more = ilap_affords_launch(&budget, ++cost.launches_done, now_ns, took_ns,
                                   cost.setup_ns + cost.round_ns) &&
               !plan.only_launch;
    }
    return (outcome){cost.launches_done, now_ns / ILAP_S};
}

TEST(time_is_shared_out_sensibly) {
    outcome quick = play(arena, NULL, ILAP_PACE_USUAL, 0.2, 0.01),
            slow = play(arena, NULL, ILAP_PACE_USUAL, 1, 1),
            heavy = play(arena, NULL, ILAP_PACE_USUAL, 120, 0.05);
    assert_true(quick.seconds <= 18 && quick.launches >= 12);
    outcome noisy = play(arena, NULL, ILAP_PACE_NOISY, 0.2, 0.01);
    assert_true(noisy.seconds <= 18 && noisy.seconds >= 16);
    assert_in_range(noisy.launches, 8, 10);
    assert_true(slow.seconds <= 60 && slow.launches == 5);
    assert_true(heavy.seconds <= 245 && heavy.launches == 1);
}

TEST(a_given_budget_is_kept_whenever_one_launch_fits) {
    ilap_random random = {3};
    for (int i = 0; i < 2000; i++) {
        double load_s = pow(10, -3 + 4 * ilap_random_unit(&random)),
               call_s = pow(10, -4 + 4.5 * ilap_random_unit(&random));
        if (2 * load_s + 12 * call_s < 10)
            assert_true(play(arena, "10s", (ilap_pace)(i % ILAP_PACES), load_s, call_s).seconds <=
                        10.0001);
    }
}

TEST(a_last_launch_that_was_slow_to_load_still_gets_its_rounds) {
    ilap_budget budget = {
        .variants = 2, .budget_ns = 10 * ILAP_S, .limit_ns = 10 * ILAP_S, .fixed_warmup = -1};
    ilap_group_cost cost = {.launches_done = 8,
                            .share = 1,
                            .launch_start_ns = 9 * ILAP_S,
                            .setup_ns = 0.98 * ILAP_S,
                            .round_ns = 30 * ILAP_MS,
                            .timing_before_ns = 0.6 * ILAP_S};
    ASSERT_NEAR(ilap_plan_rounds(&budget, &cost).allowed_ns, 250 * ILAP_MS, 1);
}

/* The share of 1000 sets of turns in which the first call after a stop passes for warm. */
static double passes_for_warm(size_t turns, double noise, double penalty, double how_often) {
    ilap_random random = {turns};
    double logs[100], passed = 0;
    for (int trial = 0; trial < 1000; trial++) {
        for (size_t i = 0; i < turns; i++)
            logs[i] = noise * random_normal(&random) +
                      (ilap_random_unit(&random) < how_often ? log(penalty) : 0);
        passed += ilap_shows_no_penalty(logs, turns);
    }
    return passed / 1000;
}

TEST(a_call_after_a_stop_is_timed_only_if_it_is_like_the_others) {
    assert_true(passes_for_warm(4, 0, 1, 0) == 0);
    assert_true(passes_for_warm(10, 0.05, 1.01, 1) > 0.9);
    assert_true(passes_for_warm(5, 0.01, 1.05, 1) < 0.01);
    assert_true(passes_for_warm(5, 0.01, 0.95, 1) < 0.01);
    assert_true(passes_for_warm(50, 0.05, 1.05, 1) < 0.02);
    assert_true(passes_for_warm(50, 0.02, 1.5, 0.25) < 0.05);
}

TEST(fixed_runs_are_all_made) {
    for (size_t runs = 1; runs < 500; runs++) {
        ilap_budget budget = {.variants = 1, .budget_ns = 1, .limit_ns = 2, .fixed_runs = runs};
        ilap_round_plan plan =
            ilap_plan_rounds(&budget, &(ilap_group_cost){.share = 1, .round_ns = ILAP_S});
        size_t made = 0;
        for (size_t round = 0;
             ilap_wants_round(&plan, ILAP_PACE_USUAL, round, (double)round * ILAP_S, ILAP_S);
             round++)
            made += ilap_block_calls(&budget, ILAP_S, round);
        assert_int_equal(made, runs);
    }
}

/* Over many launches: the share of timed calls that are slow, over the true one. */
static double slow_calls_seen(const ilap_budget *budget, double call_ns, size_t period) {
    enum { LAUNCHES = 1000, ROUNDS = 12, WARMUP_CALLS = 13 };
    ilap_random random = {period};
    double timed = 0, slow = 0;
    for (int launch = 0; launch < LAUNCHES; launch++)
        for (size_t round = 0, made = WARMUP_CALLS; round < ROUNDS; round++) {
            ilap_turn turn = {ilap_rewarm_calls(budget, call_ns, true),
                              ilap_block_calls(budget, call_ns, round)};
            turn = ilap_vary_turn(budget, turn, call_ns, round, ilap_random_unit(&random));
            made += turn.untimed;
            for (size_t i = 0; i < turn.timed; i++) slow += ++made % period == 0;
            timed += (double)turn.timed;
        }
    return slow / timed * (double)period;
}

TEST(calls_that_are_slow_at_a_fixed_period_are_timed_in_their_true_share) {
    const ilap_budget budgets[] = {{.fixed_warmup = -1},
                                   {.fixed_warmup = -1, .tail_calls = 299},
                                   {.fixed_warmup = -1, .fixed_runs = 60}};
    for (size_t i = 0; i < ILAP_COUNT(budgets); i++)
        for (size_t period = 2; period <= 30; period++)
            assert_float_equal(slow_calls_seen(&budgets[i], 2.1 * ILAP_MS, period), 1, 0.2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(verdicts_follow_the_margin),
        cmocka_unit_test(swapping_the_variants_mirrors_the_verdict),
        cmocka_unit_test(stopping_ignores_whether_the_interval_clears_one),
        cmocka_unit_test(warm_up_ends_when_times_stop_falling),
        cmocka_unit_test(drift_shows_only_when_launches_agree),
        cmocka_unit_test(time_is_shared_out_sensibly),
        cmocka_unit_test(a_close_call_gets_one_finer_stage_and_a_plain_difference_hurries),
        cmocka_unit_test(a_given_budget_is_kept_whenever_one_launch_fits),
        cmocka_unit_test(a_last_launch_that_was_slow_to_load_still_gets_its_rounds),
        cmocka_unit_test(a_call_after_a_stop_is_timed_only_if_it_is_like_the_others),
        cmocka_unit_test(fixed_runs_are_all_made),
        cmocka_unit_test(calls_that_are_slow_at_a_fixed_period_are_timed_in_their_true_share),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
