/* The line through a dispatch result, on made-up times. */
#include "support.h"

#include "catalog/catalog.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/stats/line.h"
#include "experiments/dispatch/figures.h"
#include "result/fields.h"

/* Eight launches at nine lengths. Nodes past the thousandth cost `late_ns` each. The first `slow`
 * launches take twice as long. */
static ilap_result *analyse(ilap_arena *arena, ilap_random *random, double late_ns, double noise,
                            int slow) {
    ilap_result *result = ilap_new_result(arena, "dispatch");
    ilap_variant_result *variant = ilap_add_variant(result, "v");
    for (int i = 0; i < 8; i++) {
        ilap_launch launch = {0};
        double speed = exp(0.03 * random_normal(random)) * (i < slow ? 2 : 1);
        for (int steps = 16; steps <= 4096; steps *= 2) {
            double nodes = 2 * steps + 1,
                   ns = 20000 + 1500 * fmin(nodes, 1000) + late_ns * fmax(nodes - 1000, 0);
            ilap_block block = {.steps = steps};
            ILAP_PUSH(arena, &block.samples_ns,
                      ns * speed * exp(noise * random_normal(random) - noise * noise / 2));
            ILAP_PUSH(arena, steps == 1024 ? &launch.blocks : &launch.other_blocks, block);
        }
        ILAP_PUSH(arena, &variant->launches, launch);
    }
    ilap_add_dispatch_figures(result);
    return result;
}

static const ilap_dispatch *fit_of(const ilap_result *result) {
    return ilap_dispatch_of(result->variants.items);
}

static bool covers(ilap_estimate cost, double truth) {
    return cost.low <= truth && truth <= cost.high;
}

TEST(the_intervals_hold_and_only_a_bend_is_called_one) {
    ilap_random random = {1};
    int per_node = 0, per_graph = 0;
    for (int trial = 0; trial < 1000; trial++) {
        const ilap_result *straight = analyse(arena, &random, 1500, 0.02, 0),
                          *bent = analyse(arena, &random, 3000, 0.02, 0);
        per_node += covers(fit_of(straight)->per_node_ns, 1500);
        per_graph += covers(fit_of(straight)->per_graph_ns, 20000);
        assert_int_equal(straight->warnings.count, 0);
        assert_true(bent->warnings.count && ilap_equal(bent->warnings.items[0].code, "poor_fit"));
        ilap_arena_free(arena);
    }
    assert_in_range(per_node, 930, 980);
    assert_in_range(per_graph, 930, 980);
}

TEST(noise_does_not_bias_the_slope) {
    ilap_random random = {2};
    int per_node = 0;
    for (int trial = 0; trial < 1000; trial++) {
        per_node += covers(fit_of(analyse(arena, &random, 1500, 0.2, 0))->per_node_ns, 1500);
        ilap_arena_free(arena);
    }
    assert_in_range(per_node, 930, 980);
}

TEST(slow_launches_do_not_part_the_line_from_its_points) {
    ilap_random random = {3};
    const ilap_result *result = analyse(arena, &random, 1500, 0.02, 3);
    assert_int_equal(fit_of(result)->points.count, 9);
    ILAP_EACH (point, &fit_of(result)->points)
        assert_true(fabs(point->fitted_ns / point->latency_ns.median.value - 1) < 0.05);
    assert_int_equal(result->warnings.count, 0);
}

/* Longer chains fall out of the cache, which tilts a free line below 0. */
TEST(no_cost_is_negative) {
    ilap_random random = {4};
    int at_zero = 0;
    for (int trial = 0; trial < 200; trial++) {
        const ilap_dispatch *fit = fit_of(analyse(arena, &random, 15000, 0.3, 0));
        assert_true(fit->per_graph_ns.value >= 0 && fit->per_graph_ns.low >= 0);
        assert_true(fit->per_graph_ns.high > 0 && fit->per_node_ns.low >= 0);
        at_zero += fit->per_graph_ns.value == 0;
        ilap_arena_free(arena);
    }
    assert_in_range(at_zero, 10, 190);
    double nodes[] = {1, 2, 4}, falling_ns[] = {5, 4, 3}, scale[] = {1, 1, 1};
    ilap_line flat = ilap_fit_costs(nodes, falling_ns, scale, 3);
    assert_true(flat.slope == 0 && flat.intercept == 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_intervals_hold_and_only_a_bend_is_called_one),
        cmocka_unit_test(noise_does_not_bias_the_slope), cmocka_unit_test(no_cost_is_negative),
        cmocka_unit_test(slow_launches_do_not_part_the_line_from_its_points)};
    ilap_register_all();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
