/* What a runtime's profiler saw of one variant, and its place in the result. */
#pragma once

#include "result/recording.h"

#include <jansson.h>

typedef struct ilap_profiled_node {
    const char *name, *op, *device;
    const char *inputs, *outputs; /* types and shapes, as first seen */
    /* Sums over launches, each of the mean of one call. */
    double count, ns;
    double crossings;         /* times that it ran right after a node of another device */
    const char *crossed_from; /* that device */
} ilap_profiled_node;

typedef struct ilap_profiled_launch {
    size_t calls;
    double call_ns;       /* their mean, on the worker's clock */
    ilap_numbers node_ns; /* by node; it ends early if later launches met more */
} ilap_profiled_launch;

typedef struct ilap_node_run {
    size_t node;
    double start_ns, ns;
} ilap_node_run;

typedef struct ilap_profile {
    ILAP_LIST(ilap_profiled_node) nodes; /* in the order that they first ran */
    ILAP_LIST(ilap_profiled_launch) launches;
    /* One call in full: the first that was read. */
    ilap_block shown_block;
    ILAP_LIST(ilap_node_run) shown_runs;
} ilap_profile;

/* Adds `profile` to a variant: what was observed, with no figures. `record` is the profiled one. */
void ilap_add_profile(json_t *variant, const ilap_profile *profile,
                      const ilap_variant_record *record);
