/* What every unit test includes. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/base/error.h"
#include "core/base/random.h"

#include <math.h>
#include <string.h>

/* A test gets an arena that is freed after it, and an error to fill. */
#define TEST(name)                                                                                 \
    static void name##_body(ilap_arena *arena, ilap_error *error);                                 \
    static void name(void **state) {                                                               \
        (void)state;                                                                               \
        ilap_arena arena = {0};                                                                    \
        ilap_error error = {0};                                                                    \
        name##_body(&arena, &error);                                                               \
        ilap_arena_free(&arena);                                                                   \
    }                                                                                              \
    static void name##_body(__attribute__((unused)) ilap_arena *arena,                             \
                            __attribute__((unused)) ilap_error *error)

#define ASSERT_NEAR(value, expected, tolerance)                                                    \
    do {                                                                                           \
        double value_ = (value), expected_ = (expected);                                           \
        if (!(fabs(value_ - expected_) <= (tolerance)))                                            \
            fail_msg("%.12g is not %.12g", value_, expected_);                                     \
    } while (0)

#define ASSERT_MENTIONS(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part)) fail_msg("\"%s\" lacks \"%s\"", text, part);                      \
    } while (0)

static inline double random_normal(ilap_random *random) {
    double radius = sqrt(-2 * log(1 - ilap_random_unit(random)));
    return radius * cos(2 * M_PI * ilap_random_unit(random));
}

/* Up to 24 bytes, drawn from `alphabet`, or from every byte but NUL if that is NULL. */
static inline const char *random_text(ilap_arena *arena, ilap_random *random,
                                      const char *alphabet) {
    size_t length = ilap_random_below(random, 25);
    char *text = ilap_alloc(arena, length + 1, 1);
    for (size_t i = 0; i < length; i++)
        text[i] = (char)(alphabet ? alphabet[ilap_random_below(random, strlen(alphabet))]
                                  : 1 + (int)ilap_random_below(random, 255));
    return text;
}
