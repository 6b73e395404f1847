/* The search of `tune`, on seeded samples and a simulated clock. */
#include "experiments/tune/pacing.h"
#include "support.h"

#include "core/stats/estimate.h"

#define LAUNCH_NOISE 0.03
#define HEAT_NOISE 0.15
#define LOOK_NS (90 * ILAP_MS)
#define NEAR 1.03
enum { AXES = 3, MOST = 200, CONFIRMING_LAUNCHES = 8 };

typedef struct {
    ilap_arena arena;
    ilap_random random;
    ilap_race race;
    ilap_readings readings;
    double truths[MOST];
    bool is_faulty[MOST];
    size_t heats;
    double now_ns;
} world;

static double draw(world *w) { return random_normal(&w->random); }

/* A bowl for each setting, and an effect for each pair of values. Two that would be best are
 * faulty. */
static void plant(world *w, const size_t sizes[AXES], uint64_t seed, double steepness) {
    size_t count = sizes[0] * sizes[1] * sizes[2];
    *w = (world){.random = ilap_random_stream(seed, "landscape")};
    ilap_places places = {count, AXES, ILAP_NEW(&w->arena, double, count *AXES),
                          ILAP_NEW(&w->arena, double, count)};
    double centres[AXES], pairs[AXES][8][8];
    for (size_t axis = 0; axis < AXES; axis++) {
        centres[axis] = ilap_random_unit(&w->random);
        for (size_t i = 0; i < 64; i++) pairs[axis][i / 8][i % 8] = 0.08 * draw(w);
    }
    for (size_t i = 0; i < count; i++) {
        size_t at[AXES] = {i / sizes[2] / sizes[1], i / sizes[2] % sizes[1], i % sizes[2]};
        for (size_t axis = 0; axis < AXES; axis++) {
            double place = places.at[i * AXES + axis] = (double)at[axis] / (double)sizes[axis];
            w->truths[i] += steepness * (0.45 * pow(place - centres[axis], 2) +
                                         pairs[axis][at[axis]][at[(axis + 1) % AXES]]);
        }
    }
    for (int i = 0; i < 2 && steepness > 0; i++) {
        size_t faulty = 1 + ilap_random_below(&w->random, count - 1);
        w->is_faulty[faulty] = true;
        w->truths[faulty] = -2;
    }
    w->race = (ilap_race){ILAP_NEW(&w->arena, ilap_entrant, count), count, 0.02,
                          ilap_make_guide(&w->arena, places)};
}

static void run_heat(world *w, const ilap_heat *heat) {
    double level = HEAT_NOISE * draw(w);
    ILAP_EACH (member, &heat->members) {
        w->now_ns += LOOK_NS + heat->launch.timing_ns;
        w->race.entrants[*member].is_out = w->is_faulty[*member];
        if (!w->is_faulty[*member])
            ILAP_PUSH(&w->arena, &w->readings,
                      {*member, w->heats, w->truths[*member] + level + LAUNCH_NOISE * draw(w)});
    }
    w->heats++;
    w->race.scores = ilap_fit_scores(&w->arena, &w->readings, w->race.count);
}

/* Gives the challenger. */
static size_t search(world *w, double budget_ns) {
    ilap_search_clock clock = {budget_ns, 0, LOOK_NS};
    for (ilap_heat heat = ilap_first_heat(&w->arena, &w->race, &clock); heat.members.count;
         heat = ilap_next_heat(&w->arena, &w->race, &clock)) {
        run_heat(w, &heat);
        clock.now_ns = w->now_ns;
    }
    assert_true(w->now_ns < budget_ns);
    return ilap_choose_challenger(&w->race);
}

static bool is_near_best(const world *w, size_t chosen) {
    for (size_t i = 0; i < w->race.count; i++)
        if (!w->is_faulty[i] && fmin(w->truths[chosen], w->truths[0]) > w->truths[i] + log(NEAR))
            return false;
    return !w->is_faulty[chosen];
}

typedef struct {
    double near, looks, tried; /* in a mean run */
} tally;

static tally search_many(const size_t sizes[AXES], size_t runs, double budget_ns) {
    tally sums = {0};
    for (uint64_t seed = 0; seed < runs; seed++) {
        world w;
        plant(&w, sizes, seed, 1);
        sums.near += is_near_best(&w, search(&w, budget_ns));
        sums.looks += (double)w.readings.count;
        sums.tried += (double)(w.race.count - ilap_count_untried(&w.race));
        ilap_arena_free(&w.arena);
    }
    return (tally){sums.near / (double)runs, sums.looks / (double)runs, sums.tried / (double)runs};
}

static const size_t small[AXES] = {4, 5, 1}, large[AXES] = {5, 5, 8};

TEST(it_finds_the_best_of_twenty) {
    tally found = search_many(small, 300, ilap_usual_time_ns(20, LOOK_NS));
    assert_true(found.near >= 0.98);
    assert_true(found.tried == 20);
}

TEST(it_finds_the_best_of_two_hundred_with_few_looks_at_the_losers) {
    tally found = search_many(large, 100, ilap_usual_time_ns(200, LOOK_NS));
    assert_true(found.near >= 0.97);
    assert_true(found.looks < 2 * 200);
}

TEST(with_time_for_half_it_tries_the_promising_half) {
    tally found = search_many(large, 100, 20 * ILAP_S);
    assert_true(found.tried < 100);
    assert_true(found.near >= 0.95);
}

TEST(the_luck_of_the_winner_is_not_confirmed) {
    enum { RUNS = 300 };
    size_t claims = 0;
    for (uint64_t seed = 0; seed < RUNS; seed++) {
        world w;
        double logs[CONFIRMING_LAUNCHES];
        plant(&w, small, seed, 0);
        size_t chosen = search(&w, ilap_usual_time_ns(20, LOOK_NS));
        for (size_t i = 0; i < CONFIRMING_LAUNCHES; i++)
            logs[i] = w.truths[0] - w.truths[chosen] + M_SQRT2 * LAUNCH_NOISE * draw(&w);
        ilap_estimate speedup =
            ilap_estimate_exp(ilap_mean_estimate(logs, CONFIRMING_LAUNCHES, ILAP_CONFIDENCE));
        claims += ilap_judge(speedup, w.race.margin) == ILAP_FASTER;
        ilap_arena_free(&w.arena);
    }
    assert_true(claims <= RUNS / 20);
}

TEST(scores_leave_out_the_level_of_each_heat) {
    ilap_reading all[] = {{0, 0, 1},   {0, 1, 3},   {1, 1, 2.5}, {1, 2, 0},
                          {2, 2, 0.2}, {2, 3, 5.2}, {0, 3, 5.5}};
    ilap_scores scores = ilap_fit_scores(arena, &(ilap_readings){all, ILAP_COUNT(all)}, 4);
    assert_true(fabs(scores.values[1] - scores.values[0] + 0.5) < 1e-9);
    assert_true(fabs(scores.values[2] - scores.values[0] + 0.3) < 1e-9);
    assert_true(isnan(scores.values[3]));
}

/* The default and three others, each read four times with no noise. */
static size_t choose_among(const double truths[4], const ilap_entrant entrants[4]) {
    ilap_arena arena = {0};
    ilap_readings readings = {0};
    for (size_t i = 0; i < 16; i++) ILAP_PUSH(&arena, &readings, {i % 4, i / 4, truths[i % 4]});
    ilap_race race = {(ilap_entrant *)entrants, 4, 0.02,
                      .scores = ilap_fit_scores(&arena, &readings, 4)};
    size_t chosen = ilap_choose_challenger(&race);
    ilap_arena_free(&arena);
    return chosen;
}

TEST(a_tie_goes_to_fewer_threads_and_then_to_less_memory) {
    const ilap_entrant entrants[] = {{.threads = 4, .memory_bytes = 100},
                                     {.threads = 4, .memory_bytes = 100},
                                     {.threads = 4, .memory_bytes = 50},
                                     {.threads = 2, .memory_bytes = 200}};
    assert_int_equal(choose_among((double[]){1, 0, 0.01, 0.015}, entrants), 3);
    assert_int_equal(choose_among((double[]){1, 0, 0.01, 0.03}, entrants), 2);
    assert_int_equal(choose_among((double[]){1, 0, 0.03, 0.03}, entrants), 1);
}

TEST(the_fastest_beyond_a_limit_is_passed_over) {
    ilap_entrant entrants[4] = {[1] = {.breach = 0.5}, [3] = {.breach = 0.1}};
    const double truths[] = {1, 0, 0.5, 0.2};
    assert_int_equal(choose_among(truths, entrants), 2);
    entrants[2].breach = 0.3;
    assert_int_equal(choose_among(truths, entrants), ILAP_NOBODY);
    entrants[0].breach = 0.2;
    assert_int_equal(choose_among(truths, entrants), 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_the_best_of_twenty),
        cmocka_unit_test(it_finds_the_best_of_two_hundred_with_few_looks_at_the_losers),
        cmocka_unit_test(with_time_for_half_it_tries_the_promising_half),
        cmocka_unit_test(the_luck_of_the_winner_is_not_confirmed),
        cmocka_unit_test(scores_leave_out_the_level_of_each_heat),
        cmocka_unit_test(a_tie_goes_to_fewer_threads_and_then_to_less_memory),
        cmocka_unit_test(the_fastest_beyond_a_limit_is_passed_over)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
