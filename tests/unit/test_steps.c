/* Steps in seeded series of nights. */
#include "support.h"

#include "core/base/calendar.h"
#include "core/stats/steps.h"

enum { NIGHTS = 100, SERIES = 400 };
#define NOISE 0.03

static const ilap_step_rules rules = {0.01, 0.02};

typedef struct {
    size_t nights, at, until; /* the step lasts from `at` to `until` */
    double size, slope, spikes, carry_over;
} shape;

static void draw(ilap_random *random, shape s, double *values) {
    double noise = random_normal(random);
    for (size_t i = 0; i < s.nights; i++) {
        noise =
            s.carry_over * noise + sqrt(1 - s.carry_over * s.carry_over) * random_normal(random);
        values[i] = NOISE * noise + (i >= s.at && i < s.until ? s.size : 0) +
                    s.slope * (double)(i - ILAP_MIN(i, s.at)) +
                    (ilap_random_unit(random) < s.spikes ? 0.2 + ilap_random_unit(random) : 0);
    }
}

typedef struct {
    double any, alone_and_near, two, covers_size, covers_place, gradual;
} shares;

static shares simulate(shape s) {
    ilap_random random = ilap_random_stream(1, "nights");
    shares found = {0};
    for (int i = 0; i < SERIES; i++) {
        ilap_arena arena = {0};
        double values[NIGHTS];
        draw(&random, s, values);
        ilap_steps steps = ilap_find_steps(&arena, values, s.nights, rules);
        const ilap_step *step = steps.steps.items;
        found.any += (steps.steps.count > 0) / (double)SERIES;
        found.two += (steps.steps.count == 2) / (double)SERIES;
        if (steps.steps.count) {
            found.alone_and_near +=
                (steps.steps.count == 1 && step->index + 1 >= s.at && step->index <= s.at + 1) /
                (double)SERIES;
            found.covers_size +=
                (step->size.low <= s.size && s.size <= step->size.high) / (double)SERIES;
            found.covers_place += (step->earliest <= s.at && s.at <= step->latest) / (double)SERIES;
            found.gradual += step->is_gradual / (double)SERIES;
        }
        ilap_arena_free(&arena);
    }
    print_message("any %.3f near %.3f two %.3f size %.3f place %.3f gradual %.3f\n", found.any,
                  found.alone_and_near, found.two, found.covers_size, found.covers_place,
                  found.gradual);
    return found;
}

TEST(flat_series_seldom_show_a_step) {
    assert_true(simulate((shape){NIGHTS}).any <= 0.02);
    assert_true(simulate((shape){12}).any <= 0.02);
    assert_true(simulate((shape){6}).any <= 0.02);
}

TEST(busy_nights_and_lingering_noise_are_no_steps) {
    assert_true(simulate((shape){NIGHTS, .spikes = 0.04}).any <= 0.05);
    assert_true(simulate((shape){NIGHTS, .spikes = 0.25}).any <= 0.1);
    assert_true(simulate((shape){NIGHTS, .carry_over = 0.5}).any <= 0.1);
}

TEST(a_step_is_placed_and_its_intervals_hold) {
    for (size_t at = 10; at < NIGHTS; at += 40) {
        shares found = simulate((shape){NIGHTS, at, NIGHTS, log(1.1)});
        assert_true(found.alone_and_near >= 0.93 && found.gradual <= 0.01);
        assert_true(found.covers_size >= 0.92 && found.covers_place >= 0.93);
    }
    assert_true(simulate((shape){12, 7, 12, log(1.15)}).alone_and_near >= 0.9);
    assert_true(simulate((shape){NIGHTS, 50, NIGHTS, log(1.1), .spikes = 0.04}).alone_and_near >=
                0.85);
}

TEST(a_slowdown_that_was_mended_is_two_steps) {
    assert_true(simulate((shape){NIGHTS, 40, 45, log(1.15)}).two >= 0.95);
}

TEST(a_creep_is_gradual) {
    shares found = simulate((shape){NIGHTS, .slope = 0.002});
    assert_true(found.any >= 0.95 && found.gradual >= 0.9);
    assert_true(simulate((shape){60, .at = 30, .slope = 0.03}).gradual >= 0.9);
}

TEST(a_new_night_lies_within_its_interval) {
    ilap_random random = ilap_random_stream(1, "new nights");
    for (size_t earlier = 2; earlier < NIGHTS; earlier *= 3) {
        int covered = 0;
        for (int i = 0; i < SERIES; i++) {
            double values[NIGHTS];
            draw(&random, (shape){earlier + 1}, values);
            ilap_estimate off =
                ilap_against_last_level(values, earlier, rules, values[earlier], 0.95);
            covered += off.low <= 0 && 0 <= off.high;
        }
        print_message("covered %d\n", covered);
        assert_in_range(covered, 92 * SERIES / 100, 98 * SERIES / 100);
    }
}

TEST(moments_read_back) {
    static const char *const wrong[] = {
        "",           "2026-02-29",        "2026-13-01",
        "12/08/2026", "2026-12-08T25:00",  "2026-12-08T03:00:00 UTC",
        "1969-12-31", "2026-12-08T03:00+2"};
    static const char *const same[] = {"2026-12-08T03:00:00Z", "2026-12-08 03:00",
                                       "2026-12-08T04:30:00.0+01:30", "2026-12-07T22:00:00-0500"};
    ilap_random random = ilap_random_stream(1, "moments");
    double seconds;
    for (int i = 0; i < 2000; i++) {
        double moment = (double)ilap_random_below(&random, 20000000000);
        assert_true(ilap_parse_moment(ilap_format_moment(arena, moment), &seconds) &&
                    seconds == moment);
    }
    for (size_t i = 0; i < ILAP_COUNT(wrong); i++)
        assert_false(ilap_parse_moment(wrong[i], &seconds));
    for (size_t i = 0; i < ILAP_COUNT(same); i++)
        assert_true(ilap_parse_moment(same[i], &seconds) && seconds == 1796698800);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flat_series_seldom_show_a_step),
        cmocka_unit_test(busy_nights_and_lingering_noise_are_no_steps),
        cmocka_unit_test(a_step_is_placed_and_its_intervals_hold),
        cmocka_unit_test(a_slowdown_that_was_mended_is_two_steps),
        cmocka_unit_test(a_creep_is_gradual),
        cmocka_unit_test(a_new_night_lies_within_its_interval),
        cmocka_unit_test(moments_read_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
