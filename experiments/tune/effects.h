/* Which settings mattered, and which candidates are worth their cost: from a result alone. */
#pragma once

#include "result/result.h"

/* How much worse than the leader it is on the goal, as a factor; NaN if it has no figure. */
double ilap_distance_of(const ilap_tune_record *tune, const ilap_candidate *candidate);
/* The same, but NaN for one that is beyond the limits. */
double ilap_loss_of(const ilap_tune_record *tune, const ilap_candidate *candidate);

/* The best that was found with one value, against the best with the value to ship. */
typedef struct ilap_effect {
    const char *value;
    double loss;    /* NaN if nothing can be said */
    ilap_fate fate; /* the best that any with it had */
    bool is_best;
    /* The fewest settings in which a candidate with it differs from the one to ship. If none so
     * near was tried, its loss could be another setting's doing. */
    size_t nearest;
    bool is_confounded;
} ilap_effect;

typedef struct ilap_setting_effects {
    const char *setting;
    double worst_loss;
    ILAP_LIST(ilap_effect) values; /* in the order of the space */
} ilap_setting_effects;
typedef ILAP_LIST(ilap_setting_effects) ilap_effects;

/* In the order of the space. */
ilap_effects ilap_list_effects(ilap_arena *arena, const ilap_tune_record *tune);
/* "best", "about the same", "12% worse", "out". */
const char *ilap_phrase_effect(ilap_arena *arena, const ilap_tune_record *tune,
                               const ilap_effect *effect);

/* Whether no other candidate is plainly better in latency, throughput or memory, and as good in the
 * others. */
bool ilap_is_on_front(const ilap_tune_record *tune, const ilap_candidate *candidate);
