/* Which variant each one is held against, so that like is compared with like. */
#pragma once

#include <stdbool.h>

#include "core/base/arena.h"

/* Where a variant stands among those of its command. */
typedef struct ilap_standing {
    const char *test;
    size_t argument;    /* which of the command's models it came from */
    ilap_strings point; /* "NAME=VALUE", for each of its settings that any variant sweeps */
    bool has_failed;
} ilap_standing;

/* The index of each variant's baseline, or its own index if it has none.
 *
 * That is the first model at the same point of the sweep. A variant of the first model that nothing
 * is held against, as in a sweep of one model, is held against an earlier one of that model. */
size_t *ilap_choose_baselines(ilap_arena *arena, const ilap_standing *all, size_t count);

/* The settings that two points of a sweep both have, with different values. */
size_t ilap_count_disagreements(const ilap_strings *a, const ilap_strings *b);
