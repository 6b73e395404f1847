/* What `profile` adds to a variant's result. docs/reference/breakdowns.md explains it. Times are of
 * one profiled call. */
#pragma once

#include "result/variant.h"

typedef struct ilap_profiled_node {
    const char *name, *op, *device, *inputs, *outputs;
    double count, ns;
} ilap_profiled_node;

typedef struct ilap_crossing {
    const char *from, *to, *node;
    double count;
} ilap_crossing;

typedef struct ilap_operator {
    const char *name, *group;
    ilap_strings devices;
    double count, ns, share;
} ilap_operator;

typedef struct ilap_node_run {
    double node; /* an index into the profile's nodes */
    double start_ns, ns;
} ilap_node_run;

typedef struct ilap_profiled_call {
    double start_ns, ns;
    ilap_moments phases;
    ILAP_LIST(ilap_node_run) nodes;
} ilap_profiled_call;

typedef struct ilap_operator_time {
    const char *name;
    double ns;
} ilap_operator_time;

typedef struct ilap_profiled_launch {
    ilap_numbers samples_ns;
    double calls, call_ns;
    ILAP_LIST(ilap_operator_time) operators_ns;
} ilap_profiled_launch;

typedef struct ilap_profile {
    double call_ns; /* NaN where there is no profile */
    double unaccounted_ns;
    ilap_estimate overhead;
    ILAP_LIST(ilap_operator) operators;
    ILAP_LIST(ilap_profiled_node) nodes;
    ILAP_LIST(ilap_crossing) crossings;
    ilap_profiled_call call; /* the one that --trace shows */
    ILAP_LIST(ilap_profiled_launch) launches;
} ilap_profile;

typedef struct ilap_operator_change {
    const char *name;
    ilap_strings baseline_operators, operators;
    ilap_change change;
} ilap_operator_change;
typedef ILAP_LIST(ilap_operator_change) ilap_operator_changes;

/* How much of the change in a call the operators explain. */
typedef struct ilap_operator_account {
    double difference_ns, operators_ns, remainder_ns, unaccounted_ns;
} ilap_operator_account;

typedef struct ilap_operators {
    ilap_profile profile;
    ilap_operator_changes operator_changes;
    ilap_operator_account operator_account;
} ilap_operators;

extern const ilap_form ilap_profile_fields;

static inline ilap_operators *ilap_operators_of(const ilap_variant_result *variant) {
    return variant->own.record;
}
static inline ilap_profile *ilap_profile_of(const ilap_variant_result *variant) {
    return &ilap_operators_of(variant)->profile;
}
