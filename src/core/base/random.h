/* Seeded random numbers (SplitMix64), the same on every machine. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct ilap_random {
    uint64_t state;
} ilap_random;

/* A stream that depends on the seed and the label alone. */
ilap_random ilap_random_stream(uint64_t seed, const char *label);
uint64_t ilap_random_next(ilap_random *random);
/* In [0, bound); `bound` is at least 1. */
uint64_t ilap_random_below(ilap_random *random, uint64_t bound);
/* In [0, 1). */
double ilap_random_unit(ilap_random *random);
/* Fills `order` with 0 to count - 1, in random order. */
void ilap_random_order(ilap_random *random, size_t *order, size_t count);
/* The same, but that any run of the order is spread evenly over the range. */
void ilap_random_even_order(ilap_random *random, size_t *order, size_t count);
