/* Reading the file of a runtime's profiler, a line at a time. */
#pragma once

#include "experiments/profile/fields.h"
#include "measuring/runner/contender.h"

/* Its figures are those of one call, summed over the launches. */
typedef struct ilap_node_total {
    ilap_profiled_node node;
    const char *crossed_from; /* the device of the node before it, if that is another */
    double crossings;
} ilap_node_total;

typedef struct ilap_timeline_totals {
    ILAP_LIST(ilap_node_total) nodes;
    ILAP_LIST(ilap_profiled_launch) launches;
    ilap_profiled_call first_call;
} ilap_timeline_totals;

/* Adds the launch under way to the twin's totals. Each of its blocks is one call; the middle half
 * of those by time are read, which leaves out stalls and keeps the nodes' means adding up to the
 * call's. */
bool ilap_read_timeline(ilap_contender *twin, const char *path, ilap_error *error);
