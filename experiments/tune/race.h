/* Who is in each heat, and who wins. Pure: the caller measures, and reads the clock.
 *
 * Nobody is dropped for good. Each heat takes those that could still beat the leader, so one that
 * lost to a leader who later breaks a limit comes back. */
#pragma once

#include <stdint.h>

#include "experiments/tune/guide.h"
#include "experiments/tune/scores.h"

#define ILAP_NOBODY SIZE_MAX
/* An output that is within this relative error is only rounded otherwise. */
#define ILAP_ROUNDING_ERROR 1e-4

/* What the race knows of a candidate, beside its score. The first candidate is the default. */
typedef struct ilap_entrant {
    size_t reference; /* it is tried no sooner than this one, which may be itself */
    bool is_out;
    bool is_owed_a_look; /* its last one was no fair one */
    /* How far it seems to be beyond the limits, as a logarithm; 0 within them. */
    double breach;
    enum { ILAP_LIMITS_HOLD, ILAP_LIMITS_UNSURE, ILAP_LIMITS_BROKEN } limits;
    /* What decides a tie, in this order. Less is preferred. */
    double output_error, threads, memory_bytes;
    size_t changes; /* from the default's settings */
} ilap_entrant;

typedef struct ilap_race {
    ilap_entrant *entrants;
    size_t count;
    double margin; /* the largest difference that counts as the same, as a fraction */
    ilap_guide guide;
    ilap_scores scores; /* on the goal; the caller fits them after each heat */
} ilap_race;

typedef ILAP_LIST(size_t) ilap_indexes;

/* The best within the limits, or else the nearest to them. */
size_t ilap_find_leader(const ilap_race *race);
size_t ilap_count_untried(const ilap_race *race);
/* Whether the readings so far put it behind the leader. */
bool ilap_is_beaten(const ilap_race *race, size_t candidate);

/* Each of these gives a heat of about `size` members at most, or an empty one if none is needed.
 * The first member has been in earlier heats, and ties this one to them. */
ilap_indexes ilap_heat_of_newcomers(ilap_arena *arena, ilap_race *race, size_t size);
ilap_indexes ilap_heat_of_challengers(ilap_arena *arena, const ilap_race *race, size_t size);

/* The one to measure against the default: the best of the others, or a thriftier one that ties with
 * it. Where nobody seems to be within the limits, the nearest. */
size_t ilap_choose_challenger(const ilap_race *race);
