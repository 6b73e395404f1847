/* What `phases` adds to a variant's result. docs/reference/breakdowns.md explains it. */
#pragma once

#include "result/result.h"

typedef struct ilap_phase {
    ilap_phase_id id;
    double median_ns, min_ns, p90_ns, mean_ns, share, overlap_ns;
    bool other_thread;
    double calls, repeats, start_ns, end_ns;
} ilap_phase;

typedef struct ilap_phase_change {
    ilap_phase_id id;
    ilap_change change; /* in the median */
    ilap_change mean;
} ilap_phase_change;

typedef struct ilap_phases {
    ILAP_LIST(ilap_phase) phases; /* each followed by those within it */
    ILAP_LIST(ilap_phase_change) phase_changes;
} ilap_phases;

extern const ilap_form ilap_phases_fields;

static inline ilap_phases *ilap_phases_of(const ilap_variant_result *variant) {
    return variant->own.record;
}

bool ilap_is_same_phase(const ilap_phase_id *a, const ilap_phase_id *b);

/* Adds each variant's phases, and how they changed from its baseline's. */
void ilap_add_phase_figures(ilap_result *result);
