#include "core/base/random.h"

#include <stdlib.h>

#include "core/base/arena.h"

ilap_random ilap_random_stream(uint64_t seed, const char *label) {
    ilap_random random = {seed};
    random.state = ilap_random_next(&random);
    for (; *label; label++) random.state = ilap_random_next(&random) ^ (unsigned char)*label;
    return random;
}

uint64_t ilap_random_next(ilap_random *random) {
    uint64_t mixed = random->state += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
    return mixed ^ mixed >> 31;
}

uint64_t ilap_random_below(ilap_random *random, uint64_t bound) {
    uint64_t uneven = (0 - bound) % bound, draw;
    do draw = ilap_random_next(random);
    while (draw < uneven);
    return draw % bound;
}

double ilap_random_unit(ilap_random *random) {
    return (double)(ilap_random_next(random) >> 11) * 0x1p-53;
}

void ilap_random_order(ilap_random *random, size_t *order, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t place = (size_t)ilap_random_below(random, i + 1);
        order[i] = place < i ? order[place] : i;
        order[place] = i;
    }
}

typedef struct {
    uint64_t angle;
    size_t number;
} step;

static int by_angle(const void *left, const void *right) {
    const step *a = left, *b = right;
    return (a->angle > b->angle) - (a->angle < b->angle);
}

/* Steps of the golden ratio fill a circle as evenly as any can. Each step takes the place that is
 * its rank among them all. */
void ilap_random_even_order(ilap_random *random, size_t *order, size_t count) {
    ilap_arena arena = {0};
    step *steps = ILAP_NEW(&arena, step, count);
    uint64_t start = ilap_random_next(random);
    for (size_t i = 0; i < count; i++) steps[i] = (step){start + i * 0x9E3779B97F4A7C15U, i};
    qsort(steps, count, sizeof *steps, by_angle);
    for (size_t rank = 0; rank < count; rank++) order[steps[rank].number] = rank;
    ilap_arena_free(&arena);
}
