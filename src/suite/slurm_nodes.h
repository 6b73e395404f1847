/* What sinfo says of a cluster's nodes, and whether one has what a job needs. */
#pragma once

#include "core/base/error.h"

/* Nodes that are alike, as members of one partition. */
typedef struct ilap_slurm_node {
    const char *name, *partition, *gres, *features;
    const char *oversubscribe;
    double memory_mib;
    double longest_ns, default_ns; /* the partition's time limits; infinite if there is none */
    bool is_in_default_partition, takes_one_node_jobs;
    bool is_in_service; /* idle or at work, and not down, drained or reserved */
} ilap_slurm_node;
typedef ILAP_LIST(ilap_slurm_node) ilap_slurm_nodes;

/* None if sinfo does not answer, or the cluster keeps them private. */
ilap_slurm_nodes ilap_list_slurm_nodes(ilap_arena *arena, const char *clusters);
/* True if that is unknown, too. */
bool ilap_has_reservations(ilap_arena *arena, const char *clusters);

/* Whether its partition puts other jobs on it despite --exclusive. */
bool ilap_is_shared_by_force(const ilap_slurm_node *node);

/* Each as sbatch takes it, or NULL. */
typedef struct ilap_node_needs {
    const char *gres, *constraint, *memory;
} ilap_node_needs;

/* False only if the node surely lacks something. A need in a form that we do not read is met. */
bool ilap_node_may_meet(ilap_arena *arena, const ilap_slurm_node *node,
                        const ilap_node_needs *needs);

/* "90" (minutes), "1:30" (minutes and seconds), "1:30:00", "2-12". Infinite for anything else, and
 * for 0, which asks for no limit. */
double ilap_read_slurm_time_ns(const char *text);
