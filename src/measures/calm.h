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

typedef struct ilap_launch_pairing {
    ilap_numbers baseline, variant;
} ilap_launch_pairing;

typedef struct ilap_launch_pairs {
    ilap_launch_pairing all, calm; /* in the calm, what was disturbed is NaN */
} ilap_launch_pairs;

/* One launch's part of both series. With requests, each entry is a pair of calls of one request: 1
 * for the baseline, and the variant's time over that. */
ilap_launch_pairs ilap_pair_launch(ilap_arena *arena, ilap_marked_series baseline,
                                   ilap_marked_series variant, size_t launch);

/* The two series as they are to be compared. A launch with too few calm pairs is empty in both. */
ilap_pairing ilap_pair_up(ilap_arena *arena, ilap_marked_series baseline,
                          ilap_marked_series variant);
