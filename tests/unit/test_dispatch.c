/* The line through a dispatch result, on made-up times. */
#include "support.h"

#include "analysis/dispatch.h"
#include "result/json.h"

#include <jansson.h>

/* Eight launches at nine lengths, with 2% noise. Nodes past the thousandth cost `late_ns` each. The
 * first `slow` launches take twice as long. */
static json_t *analyse(ilap_random *random, double late_ns, double noise, int slow) {
    json_t *result = json_object(), *variant = ilap_add_object(result, "variants");
    ilap_set_text(variant, "name", "v");
    ilap_set_text(variant, "status", "ok");
    for (int i = 0; i < 8; i++) {
        json_t *launch = ilap_add_object(variant, "launches");
        double speed = exp(0.03 * random_normal(random)) * (i < slow ? 2 : 1);
        for (int steps = 16; steps <= 4096; steps *= 2) {
            double nodes = 2 * steps + 1,
                   ns = 20000 + 1500 * fmin(nodes, 1000) + late_ns * fmax(nodes - 1000, 0);
            json_t *block = ilap_add_object(launch, steps == 1024 ? "blocks" : "other_blocks");
            ilap_set_number(block, "steps", steps);
            ilap_set(block, "samples_ns",
                     json_pack("[f]", ns * speed *
                                          exp(noise * random_normal(random) - noise * noise / 2)));
        }
    }
    ilap_add_dispatch_figures(result);
    return result;
}

static bool covers(const json_t *dispatch, const char *key, double truth) {
    ilap_estimate cost = ilap_get_estimate(ilap_get(dispatch, key), "value");
    return cost.low <= truth && truth <= cost.high;
}

TEST(the_intervals_hold_and_only_a_bend_is_called_one) {
    ilap_random random = {1};
    int per_node = 0, per_graph = 0;
    for (int trial = 0; trial < 1000; trial++) {
        json_t *straight = analyse(&random, 1500, 0.02, 0), *bent = analyse(&random, 3000, 0.02, 0);
        const json_t *dispatch =
            ilap_get(json_array_get(ilap_get(straight, "variants"), 0), "dispatch");
        per_node += covers(dispatch, "per_node_ns", 1500);
        per_graph += covers(dispatch, "per_graph_ns", 20000);
        assert_null(ilap_get(straight, "warnings"));
        assert_true(ilap_is(json_array_get(ilap_get(bent, "warnings"), 0), "code", "poor_fit"));
        json_decref(straight);
        json_decref(bent);
    }
    assert_in_range(per_node, 930, 980);
    assert_in_range(per_graph, 930, 980);
}

TEST(noise_does_not_bias_the_slope) {
    ilap_random random = {2};
    int per_node = 0;
    for (int trial = 0; trial < 1000; trial++) {
        json_t *noisy = analyse(&random, 1500, 0.2, 0);
        per_node += covers(ilap_get(json_array_get(ilap_get(noisy, "variants"), 0), "dispatch"),
                           "per_node_ns", 1500);
        json_decref(noisy);
    }
    assert_in_range(per_node, 930, 980);
}

TEST(slow_launches_do_not_part_the_line_from_its_points) {
    ilap_random random = {3};
    json_t *result = analyse(&random, 1500, 0.02, 3);
    const json_t *points =
        ilap_get(json_array_get(ilap_get(result, "variants"), 0), "dispatch.points");
    assert_int_equal(json_array_size(points), 9);
    ILAP_EACH_JSON (point, points)
        assert_true(
            fabs(ilap_get_number(point, "fitted_ns") / ilap_get_number(point, "latency_ns.median") -
                 1) < 0.05);
    assert_null(ilap_get(result, "warnings"));
    json_decref(result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_intervals_hold_and_only_a_bend_is_called_one),
        cmocka_unit_test(noise_does_not_bias_the_slope),
        cmocka_unit_test(slow_launches_do_not_part_the_line_from_its_points)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
