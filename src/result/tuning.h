/* What `tune` adds to a result. docs/reference/results.md explains each field. */
#pragma once

#include "result/variant.h"

typedef enum ilap_fate {
    ILAP_UNTRIED,
    ILAP_OUT,
    ILAP_BEYOND_LIMITS,
    ILAP_BEATEN,
    ILAP_UNBEATEN /* the search could not put it behind its leader */
} ilap_fate;
extern const char *const ilap_fate_names[];

typedef struct ilap_candidate {
    const char *name;
    ilap_notes settings;
    ilap_fate status;
    const char *reason;
    double launches;
    /* From the search, and so rough. The first is its goal over the leader's. */
    double relative, median_ns, items_per_second, memory_bytes;
} ilap_candidate;

typedef struct ilap_tune_record {
    const char *goal;
    const char *best;       /* the variant to ship */
    const char *challenger; /* the variant that was measured against the default */
    const char *leader;     /* in place of `best`, where Ctrl-C left it unconfirmed */
    ilap_figure gain;       /* the challenger's goal, with its change from the default's */
    double tried, budget_ns, search_ns, noise;
    /* These three are of `best`, or else of `leader`. */
    ilap_notes profile;
    const char *language;
    ilap_strings code;
    ILAP_LIST(ilap_candidate) candidates; /* the default first */
} ilap_tune_record;

extern const ilap_form ilap_tune_form, ilap_candidate_form;

/* NULL if there is none of this name. */
const ilap_candidate *ilap_find_candidate(const ilap_tune_record *tune, const char *name);
