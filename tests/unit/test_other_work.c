/* Which blocks are marked as disturbed, on a simulated kernel, and what that does for a speedup. */
#include "support.h"

#include "core/base/units.h"
#include "core/stats/summary.h"
#include "measures/calm.h"
#include "measuring/runner/other_work.h"

/* What goes on during one block, in CPUs: the worker's threads, and other work. */
typedef struct {
    double threads, running, waiting;
    double other, stolen;
} activity;

#define STEP_NS (10 * ILAP_MS)

typedef struct {
    ilap_worker_use use;
    ilap_work_reading exact;
    ilap_work_meter meter;
} kernel;

static void boot(kernel *k, ilap_arena *arena, double cpus) {
    *k = (kernel){.use.cpus = cpus, .meter = {arena, cpus}};
}

static void make_block(kernel *k, ilap_blocks *blocks, double ns, activity a) {
    ilap_block *block = ILAP_ADD(k->meter.arena, blocks, &ilap_block_form);
    ILAP_PUSH(k->meter.arena, &block->samples_ns, ns);
    block->threads = a.threads;
    block->wait_ns = a.waiting * ns;
    block->stolen_ns = a.stolen * ns;
    k->use.cpu_ns = a.running * ns;
    k->exact.at_ns += ns;
    k->exact.idle_ns += (k->meter.cpus - a.running - a.other - a.stolen) * ns;
    ilap_work_reading now = {k->exact.at_ns, STEP_NS * floor(k->exact.idle_ns / STEP_NS), 0,
                             STEP_NS};
    ilap_mark_blocks(&k->meter, now, k->use, blocks);
}

/* Ten blocks of one kind follow ten of the other, again and again. Gives the share of each that was
 * marked. */
static void alternate(kernel *k, activity first, activity second, double shares[2]) {
    enum { BLOCKS = 1000, STRETCH = 10 };
    ilap_random random = {1};
    ilap_blocks blocks = {0};
    for (size_t i = 0; i < BLOCKS; i++)
        make_block(k, &blocks, (10 + 10 * ilap_random_unit(&random)) * ILAP_MS,
                   i / STRETCH % 2 ? second : first);
    shares[0] = shares[1] = 0;
    for (size_t i = 0; i < BLOCKS; i++)
        shares[i / STRETCH % 2] += blocks.items[i].disturbed_by ? 2.0 / BLOCKS : 0;
}

static const activity calm = {2, 1.98, 0.01}, burst = {2, 1.4, 0.6, .other = 0.6};

TEST(only_time_lost_to_others_marks_a_block) {
    static const struct {
        const char *name;
        double cpus;
        activity first, second;
        double marked; /* of the second */
    } cases[] = {
        {"a burst", 2, {2, 1.98, 0.01}, {2, 1.4, 0.6, .other = 0.6}, 1},
        {"a hypervisor", 2, {2, 1.98, 0.01}, {2, 1.5, 0, .stolen = 0.5}, 1},
        {"more threads than cores", 2, {2, 1.98, 0.01}, {8, 2, 6}, 0},
        {"the same, with a serial part", 2, {1, 1}, {8, 1.5, 3}, 0},
        {"the same, beside other work", 2, {1, 1, .other = 0.5}, {8, 1.2, 3, .other = 0.5}, 0},
        {"threads that are slow to wake", 2, {2, 1.98}, {2, 1.3, 0.3}, 0},
        {"the same, beside work on spare cores", 16, {4, 3, 0.3}, {4, 3, 0.3, .other = 4}, 0},
        {"a little that is stolen", 2, {2, 2}, {2, 1.95, .stolen = 0.05}, 0},
    };
    for (size_t i = 0; i < ILAP_COUNT(cases); i++) {
        kernel k;
        double shares[2];
        boot(&k, arena, cases[i].cpus);
        alternate(&k, cases[i].first, cases[i].second, shares);
        if (shares[0] > 0 || fabs(shares[1] - cases[i].marked) > 0.02 * cases[i].marked)
            fail_msg("%s: %.3f and %.3f are marked", cases[i].name, shares[0], shares[1]);
    }
}

TEST(a_wait_that_may_be_the_workers_own_doing_marks_nothing) {
    kernel k;
    ilap_blocks blocks = {0};
    double shares[2];
    boot(&k, arena, 2);
    k.use.starts_processes = true;
    make_block(&k, &blocks, 15 * ILAP_MS, calm);
    /* That goes for its neighbours too. */
    k.use.starts_processes = false;
    alternate(&k, calm, burst, shares);
    assert_true(shares[1] == 0);
    boot(&k, arena, 2);
    k.use.cpus = 1.5; /* a quota */
    alternate(&k, calm, burst, shares);
    assert_true(shares[1] == 0);
}

/* Ten launches of two variants, beside bursts a quarter of the time. The second variant is 2%
 * slower, and suffers more from a burst. */
static ilap_estimate simulate(ilap_random *random, bool has_count) {
    ilap_arena arena = {0};
    ilap_launches launches[2] = {0};
    ilap_series series[2] = {0};
    bool is_busy = false;
    for (int launch = 0; launch < 10; launch++) {
        kernel k;
        double level_ns[2];
        boot(&k, &arena, 2);
        for (size_t side = 0; side < 2; side++) {
            ILAP_ADD(&arena, &launches[side], &ilap_launch_form);
            ILAP_PUSH(&arena, &series[side], {0});
            level_ns[side] = 15 * ILAP_MS * (side ? 1.02 : 1) * exp(0.006 * random_normal(random));
        }
        for (size_t turn = (size_t)launch % 2 * 2, end = turn + 36; turn < end; turn++) {
            size_t side = (turn + 1) / 2 % 2;
            if (ilap_random_unit(random) < (is_busy ? 0.09 : 0.02)) is_busy = !is_busy;
            double ns = level_ns[side] * exp(0.02 * random_normal(random)) *
                        (is_busy ? 1.2 + (side ? 1.2 : 0.8) * ilap_random_unit(random) : 1);
            make_block(&k, &launches[side].items[launch].blocks, ns,
                       !has_count ? (activity){0}
                       : is_busy  ? burst
                                  : calm);
            ILAP_PUSH(&arena, &series[side].items[launch], ns);
        }
    }
    ilap_pairing pairing = ilap_pair_up(&arena, (ilap_marked_series){&series[0], &launches[0]},
                                        (ilap_marked_series){&series[1], &launches[1]});
    ilap_estimate speedup =
        ilap_series_speedup(&pairing.baseline, &pairing.variant, ILAP_CONFIDENCE);
    ilap_arena_free(&arena);
    return speedup;
}

TEST(calm_pairs_give_a_narrow_interval_that_holds) {
    enum { TRIALS = 600 };
    double width[2] = {0};
    for (int has_count = 0; has_count < 2; has_count++) {
        ilap_random random = {7};
        double held = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            ilap_estimate speedup = simulate(&random, has_count);
            held += speedup.low <= 1 / 1.02 && 1 / 1.02 <= speedup.high;
            width[has_count] += (speedup.high / speedup.value - 1) / TRIALS;
        }
        print_message("%s a count of waits: covers %.1f%%, mean half-width %.2f%%\n",
                      has_count ? "with" : "without", 100 * held / TRIALS, 100 * width[has_count]);
        assert_true(held / TRIALS >= 0.93);
    }
    assert_true(width[1] < 0.01 && width[1] < 0.6 * width[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_time_lost_to_others_marks_a_block),
        cmocka_unit_test(a_wait_that_may_be_the_workers_own_doing_marks_nothing),
        cmocka_unit_test(calm_pairs_give_a_narrow_interval_that_holds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
