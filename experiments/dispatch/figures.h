/* What `dispatch` adds to a variant's result. docs/reference/breakdowns.md explains it. */
#pragma once

#include "result/result.h"

typedef struct ilap_dispatch_point {
    double steps, nodes;
    ilap_times latency_ns, submit_ns, wait_ns;
    double fitted_ns;
} ilap_dispatch_point;

typedef struct ilap_dispatch {
    ILAP_LIST(ilap_dispatch_point) points;
    ilap_estimate per_node_ns, per_graph_ns;
    ilap_answer fits;
} ilap_dispatch;

extern const ilap_form ilap_dispatch_fields;

static inline ilap_dispatch *ilap_dispatch_of(const ilap_variant_result *variant) {
    return variant->own.record;
}

/* Adds each variant's time at each length, and the line through those. */
void ilap_add_dispatch_figures(ilap_result *result);
ilap_points ilap_list_lengths(ilap_arena *arena, const ilap_variant_result *variant);
