/* What was observed of a variant, in the forms that estimators take. */
#pragma once

#include "core/stats/pool.h"
#include "measures/calm.h"

/* The values that a measure is estimated from: one for each call or token, or one for each launch.
 */
typedef enum ilap_observed {
    ILAP_CALLS,
    ILAP_FIRST_TOKENS,
    ILAP_LATER_TOKENS,
    /* A call's time over what it holds, weighted by that. The mean is then all time over all held.
     * Calls that overlap share the time that they took together. */
    ILAP_PER_ITEM,
    ILAP_PER_TOKEN,
    ILAP_PER_AUDIO,
    ILAP_CPU_TIMES, /* each call's share of its block's */
    ILAP_LOADS,
    ILAP_FIRST_CALLS,
    ILAP_PEAK_MEMORY,
    ILAP_COLD_LOADS,
    ILAP_COLD_FIRST_CALLS,
    ILAP_GPU_MEMORY,
    /* One for each window of their sensor. */
    ILAP_DEVICE_TIMES,
    ILAP_COPY_TIMES,
    ILAP_CALL_ENERGY,
    ILAP_ITEM_ENERGY,
    ILAP_TOKEN_ENERGY,
    ILAP_POWER,
    ILAP_IDLE_POWER,
    /* Only under load, where the experiment gathers them. The first two are one for each request,
     * and the others one for each round. With --streams, each launch has its completions too. */
    ILAP_QUEUE_TIMES,
    ILAP_LATENESS,
    ILAP_COMPLETIONS,
    ILAP_FAILURES,
    ILAP_IN_FLIGHT,
    ILAP_ITEMS_SERVED,
    ILAP_TOKENS_READ,
    ILAP_TOKENS_MADE,
    ILAP_OBSERVED_KINDS
} ilap_observed;

typedef struct ilap_evidence {
    ilap_pool pool;     /* by launch; a lone launch is cut into stretches of rounds */
    ilap_series series; /* the median of each block; with requests, of each call */
    const ilap_launches *source;
    size_t launches; /* that have any value */
    double tokens;   /* in one call; or 0 */
    double trials;   /* that a share is of */
    bool has_requests;
    bool is_per_token; /* its values are already divided by the tokens */
} ilap_evidence;

/* Start one with the members before `gathered`. Each kind is gathered once, when it is first
 * needed. */
typedef struct ilap_observations {
    ilap_arena *arena;
    const ilap_launches *launches;
    double tokens, items, audio_ns; /* in one call, where its block does not say */
    double cold_load_ns, cold_first_call_ns;
    const ilap_evidence *gathered[ILAP_OBSERVED_KINDS];
} ilap_observations;

/* Its pool is empty if there is none of this kind. */
const ilap_evidence *ilap_evidence_of(ilap_observations *observations, ilap_observed kind);

/* The series of two variants that were measured together, as they are to be compared. */
ilap_pairing ilap_pair_evidence(ilap_arena *arena, const ilap_evidence *baseline,
                                const ilap_evidence *own);
