/* What `idle` adds to a variant's result. docs/reference/breakdowns.md explains it. */
#pragma once

#include "result/result.h"

/* A call after a pause, against the warm ones before it. */
typedef struct ilap_penalty {
    ilap_estimate ratio;
    double extra_ns;
} ilap_penalty;

typedef struct ilap_idle_point {
    double pause_ns;
    bool bisects;
    ilap_times latency_ns;
    ilap_penalty penalty;
    ilap_numbers recovery; /* the penalties of the calls that follow */
    double idle_cpu_ns;
    ilap_gpu_state gpu; /* after such a pause; of its first GPU */
    ilap_speedup speedup;
} ilap_idle_point;

typedef struct ilap_cliff {
    double low_ns, high_ns; /* NaN where there is none */
    ilap_penalty penalty;
} ilap_cliff;

typedef struct ilap_idle {
    ILAP_LIST(ilap_idle_point) points;
    ilap_cliff cliff;
} ilap_idle;

extern const ilap_form ilap_idle_fields;

static inline ilap_idle *ilap_idle_of(const ilap_variant_result *variant) {
    return variant->own.record;
}

/* Adds each variant's points, its cliff, and its speedup at each pause. */
void ilap_add_idle_figures(ilap_result *result);
/* The planned pauses, which leaves out those that bisecting added. */
ilap_points ilap_list_pauses(ilap_arena *arena, const ilap_variant_result *variant);
/* A trial's calls after its pause, counted from 0; 0 past the last. */
double ilap_call_after(const ilap_block *trial, size_t index);
