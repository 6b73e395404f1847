#include "support.h"

#include "core/tensor/compare.h"
#include "core/tensor/convert.h"
#include "core/tensor/generate.h"

static ilap_tensor make(ilap_arena *arena, int32_t type, int64_t count) {
    ilap_tensor tensor = {.name = "x", .type = type, .rank = 1, .shape = {count}};
    ilap_error error;
    assert_true(ilap_tensor_allocate(arena, &tensor, &error));
    return tensor;
}

TEST(every_short_float_survives_widening) {
    static const int32_t types[] = {ILAP_FLOAT16, ILAP_BFLOAT16};
    for (size_t t = 0; t < ILAP_COUNT(types); t++) {
        ilap_tensor tensor = make(arena, types[t], 65536);
        for (size_t bits = 0; bits < 65536; bits++)
            ((uint16_t *)tensor.data)[bits] = (uint16_t)bits;
        ilap_tensor wide = tensor;
        bool rounded;
        assert_true(ilap_convert_tensor(arena, &wide, ILAP_FLOAT32, &rounded, error));
        assert_true(ilap_convert_tensor(arena, &wide, types[t], &rounded, error));
        for (size_t bits = 0; bits < 65536; bits++)
            if (!isnan(ilap_get_value(&tensor, bits).real))
                assert_int_equal(((uint16_t *)wide.data)[bits], bits);
    }
}

TEST(float16_rounds_to_nearest_even) {
    static const struct {
        double value;
        uint16_t bits;
    } cases[] = {{1, 0x3C00},     {1 + 0x1p-11, 0x3C00}, {1 + 3 * 0x1p-11, 0x3C02},
                 {65519, 0x7BFF}, {65520, 0x7C00},       {-1e300, 0xFC00},
                 {0x1p-24, 1},    {0x1p-25, 0},          {0x1p-14 - 0x1p-26, 0x400}};
    ilap_tensor half = make(arena, ILAP_FLOAT16, 1);
    for (size_t i = 0; i < ILAP_COUNT(cases); i++) {
        ilap_set_value(&half, 0, ilap_real_number(cases[i].value));
        assert_int_equal(*(uint16_t *)half.data, cases[i].bits);
    }
}

TEST(a_conversion_that_succeeds_can_be_undone) {
    ilap_random random = {1};
    size_t converted = 0;
    for (int trial = 0; trial < 20000; trial++) {
        ilap_tensor original = make(arena, 1 + (int32_t)ilap_random_below(&random, ILAP_UINT64), 1),
                    other = original;
        if (original.type == ILAP_STRING) continue;
        int64_t whole = (int64_t)ilap_random_next(&random) >> ilap_random_below(&random, 64);
        ilap_set_value(&original, 0,
                       trial % 3 ? ilap_whole_number(whole) : ilap_real_number((double)whole / 4));
        bool rounded;
        if (!ilap_convert_tensor(arena, &other,
                                 1 + (int32_t)ilap_random_below(&random, ILAP_UINT64), &rounded,
                                 error) ||
            rounded)
            continue;
        assert_true(ilap_convert_tensor(arena, &other, original.type, &rounded, error));
        assert_memory_equal(other.data, original.data, original.size_bytes);
        converted++;
    }
    assert_true(converted > 5000);
}

TEST(likeness_falls_as_noise_grows) {
    ilap_random random = {2};
    for (int trial = 0; trial < 50; trial++) {
        ilap_tensor reference = make(arena, ILAP_FLOAT64, 300),
                    noise = make(arena, ILAP_FLOAT64, 300), actual = make(arena, ILAP_FLOAT64, 300);
        double size = pow(10, 6 * random_normal(&random));
        ilap_fill_reals(&reference, -size, size, (ilap_random){ilap_random_next(&random)});
        ilap_fill_reals(&noise, -size, size, (ilap_random){ilap_random_next(&random)});
        static const double levels[] = {[ILAP_MATCH] = 0, [ILAP_CLOSE] = 0.2, [ILAP_DIFFERS] = 1};
        for (size_t level = 0; level < ILAP_COUNT(levels); level++) {
            for (size_t i = 0; i < 300; i++)
                ilap_set_value(&actual, i,
                               ilap_real_number(ilap_get_value(&reference, i).real +
                                                levels[level] * ilap_get_value(&noise, i).real));
            assert_int_equal(
                ilap_compare_tensors(&reference, &actual, (ilap_tolerance){1e-3, 0}).likeness,
                level);
        }
    }
}

TEST(large_integers_are_told_apart) {
    ilap_tensor a = make(arena, ILAP_INT64, 1), b = make(arena, ILAP_UINT64, 1);
    ilap_set_value(&a, 0, ilap_whole_number(INT64_MAX));
    ilap_set_value(&b, 0, ilap_whole_number(INT64_MAX - 1));
    ASSERT_NEAR(ilap_compare_tensors(&a, &b, (ilap_tolerance){1e-3, 1e-7}).max_abs, 1, 0);
    assert_int_equal(ilap_compare_tensors(&a, &b, (ilap_tolerance){1e-3, 1e-7}).likeness,
                     ILAP_DIFFERS);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_short_float_survives_widening),
                                       cmocka_unit_test(float16_rounds_to_nearest_even),
                                       cmocka_unit_test(a_conversion_that_succeeds_can_be_undone),
                                       cmocka_unit_test(likeness_falls_as_noise_grows),
                                       cmocka_unit_test(large_integers_are_told_apart)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
