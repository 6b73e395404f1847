/* A variant with what it is held against, in one result or in two. */
#pragma once

#include "experiments/throughput/fields.h"
#include "measures/asked.h"
#include "measures/subject.h"

typedef struct ilap_load_pair {
    ilap_subject subject; /* with no observations */
    ilap_throughput *own;
    const ilap_throughput *theirs; /* NULL where there is no baseline */
} ilap_load_pair;

/* The point, against the baseline's at the same load. */
ilap_subject ilap_subject_at(ilap_arena *arena, const ilap_load_pair *pair,
                             const ilap_load_point *point);
/* NULL if the baseline was not measured at that load. Two saturations are at the same load. */
const ilap_load_point *ilap_counterpart_of(const ilap_load_pair *pair,
                                           const ilap_load_point *point);

/* Those of a result that decide its capacities. */
ilap_limits ilap_saved_limits(ilap_arena *arena, const ilap_throughput *throughput);

/* Adds the gate's checks for this variant. `capacity` has its change against this baseline. */
void ilap_check_under_load(ilap_result *result, const ilap_load_pair *pair,
                           const ilap_figure *capacity, const ilap_asked *asked);
/* After all variants: says so of a limit that none had a figure for. */
void ilap_note_unchecked_limits(ilap_result *result, const ilap_asked *asked);
