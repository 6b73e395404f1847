#include "support.h"

#include "core/base/random.h"
#include "core/stats/cliff.h"

enum { CURVES = 2000 };

static const double pauses_ns[] = {0, 1e7, 5e7, 2e8, 5e8, 1e9, 2e9, 4e9};

typedef struct {
    double noise, stalls; /* of the log penalty; the share of trials that are many times slower */
    double slope;         /* the log penalty gained from one pause to the next */
    double step;          /* the penalty from the sixth pause on */
} shape;

/* Looks after each round from the third, as a run may, and stops at the first step. */
static size_t simulate(const shape *s, ilap_random *random) {
    ilap_arena arena = {0};
    ilap_curve curve = {0};
    size_t step = 0;
    for (int round = 1; round <= 12 && !step; round++) {
        for (size_t i = 0; i < ILAP_COUNT(pauses_ns); i++) {
            double stall = ilap_random_unit(random) < s->stalls ? 3 * ilap_random_unit(random) : 0;
            ilap_curve_add(&arena, &curve, pauses_ns[i],
                           s->noise * random_normal(random) + stall + s->slope * (double)i +
                               (i >= 5 ? log(s->step) : 0));
        }
        if (round >= 3) step = ilap_find_step(&curve);
    }
    ilap_arena_free(&arena);
    return step;
}

TEST(at_most_one_flat_curve_in_twenty_shows_a_step) {
    static const shape flat[] = {{0.02, 0, 0, 1},      {0.1, 0.05, 0, 1}, {0.3, 0, 0, 1},
                                 {0.05, 0.25, 0, 1},   {0.6, 0.1, 0, 1},  {0.03, 0, 0.05, 1},
                                 {0.15, 0.05, 0.05, 1}};
    ilap_random random = {1};
    for (const shape *s = flat; s < flat + ILAP_COUNT(flat); s++) {
        double shown = 0;
        for (int i = 0; i < CURVES; i++) shown += simulate(s, &random) != 0;
        print_message("noise %.2f, stalls %.2f, slope %.2f: %.2f%% show a step\n", s->noise,
                      s->stalls, s->slope, 100 * shown / CURVES);
        assert_true(shown / CURVES <= 0.05);
    }
}

TEST(a_real_step_is_found_in_its_place) {
    static const shape steps[] = {{0.05, 0, 0, 1.5}, {0.1, 0.05, 0, 2}, {0.3, 0.1, 0.02, 5}};
    ilap_random random = {2};
    for (const shape *s = steps; s < steps + ILAP_COUNT(steps); s++) {
        double found = 0;
        for (int i = 0; i < CURVES; i++) found += simulate(s, &random) == 5;
        print_message("a step of %.1fx: found in %.1f%%\n", s->step, 100 * found / CURVES);
        assert_true(found / CURVES >= 0.95);
    }
}

TEST(bisection_closes_in_on_any_cliff) {
    ilap_random random = {3};
    for (int trial = 0; trial < 5000; trial++) {
        double high_ns = round(pow(10, 6 + 5.5 * ilap_random_unit(&random))),
               low_ns = trial % 2 ? 0 : round(high_ns / 2);
        double cliff_ns = low_ns + (high_ns - low_ns) * ilap_random_unit(&random);
        int steps = 0;
        for (double middle_ns;
             (middle_ns = ilap_next_bisection_ns(low_ns, high_ns)) > 0 && steps < 40; steps++) {
            assert_true(low_ns < middle_ns && middle_ns < high_ns);
            *(middle_ns >= cliff_ns ? &high_ns : &low_ns) = middle_ns;
        }
        assert_in_range(steps, 0, 20);
        assert_true(high_ns - low_ns <= fmax(1e8, high_ns / 50));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_most_one_flat_curve_in_twenty_shows_a_step),
        cmocka_unit_test(a_real_step_is_found_in_its_place),
        cmocka_unit_test(bisection_closes_in_on_any_cliff)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
