/* Which blocks a change in the median is taken from: those that other work did not disturb, where
 * they can stand for the run. Means, tails and a variant's own figures are always of all calls. */
#pragma once

#include "result/launch.h"

/* A variant's series, with the launches that it was read from. */
typedef struct ilap_marked_series {
    const ilap_series *series;
    const ilap_launches *launches;
} ilap_marked_series;

typedef struct ilap_pairing {
    ilap_series baseline, variant;
    bool sets_aside; /* some blocks */
} ilap_pairing;

/* One launch's part of the series, with NaN for each disturbed block. */
ilap_numbers ilap_calm_rounds(ilap_arena *arena, ilap_marked_series marked, size_t launch);

/* The two series as they are to be compared. A launch with too few calm pairs is empty in both. */
ilap_pairing ilap_pair_up(ilap_arena *arena, ilap_marked_series baseline,
                          ilap_marked_series variant);
