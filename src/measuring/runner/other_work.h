/* Tells which blocks other work disturbed.
 *
 * The kernel counts how long a thread waited for a core, but not for whom: a variant with more
 * threads than cores waits for itself, and that is its real speed. So a wait marks a block only if
 * its threads had a core each, until other work came. Time that a hypervisor stole marks one too.
 * Whether its calls were slow is never looked at. */
#pragma once

#include "core/platform/cpuset.h"
#include "result/launch.h"

/* All but the last count from some fixed moment. */
typedef struct ilap_work_reading {
    double at_ns, idle_ns;
    double tool_ns; /* the tool's own CPU time */
    double step_ns; /* of the idle time */
} ilap_work_reading;

ilap_work_reading ilap_read_work(const ilap_cpuset *cpus);

/* The worker that made a block. */
typedef struct ilap_worker_use {
    double cpu_ns; /* that it has used since its last block */
    double cpus;   /* that it may use: those that it may run on, or its control group's quota */
    bool starts_processes;
} ilap_worker_use;

/* Lasts for the rounds of one launch. Start one with its first three members. */
typedef struct ilap_work_meter {
    ilap_arena *arena;
    double cpus; /* that are read, which are all that any worker may run on */
    ilap_work_reading latest;
    bool is_blind; /* a worker has started processes, whose work would pass for anyone's */
    struct {
        struct ilap_work_step *items;
        size_t count, capacity;
    } steps;
} ilap_work_meter;

/* For each block as it ends: the last of `blocks`, which must stay at one address. Sets its
 * `other_load_cpus` and `disturbed_by`, if its waits were counted. The kernel's totals come late,
 * so that may change them for the blocks just before it too. */
void ilap_mark_blocks(ilap_work_meter *meter, ilap_work_reading now, ilap_worker_use use,
                      ilap_blocks *blocks);
