/* Tells which blocks other work disturbed.
 *
 * The kernel counts how long a thread waited for a core, but not for whom: a variant with more
 * threads than cores waits for itself, and that is its real speed. So a wait marks a block only if
 * the machine was doing other work at the time, and had no core to spare. Time that a hypervisor
 * stole marks one too. Whether its calls were slow is never looked at. */
#pragma once

#include "core/platform/system.h"
#include "result/launch.h"

/* Each counts from some fixed moment. */
typedef struct ilap_work_reading {
    double at_ns, idle_ns, stolen_ns;
    double tool_ns; /* the tool's own CPU time */
} ilap_work_reading;

ilap_work_reading ilap_read_work(const ilap_machine *machine);

/* The worker that made a block. */
typedef struct ilap_worker_use {
    double cpu_ns;     /* that it has used since its last block */
    double cpus;       /* that it may run on */
    bool has_children; /* whose CPU time would pass for other work */
} ilap_worker_use;

/* Lasts for the rounds of one launch. Start one with its first three members. */
typedef struct ilap_work_meter {
    ilap_arena *arena;
    const ilap_machine *machine;
    ilap_work_reading latest;
    struct {
        struct ilap_work_step *items;
        size_t count, capacity;
    } steps;
} ilap_work_meter;

/* For each block as it ends: the last of `blocks`, which must stay at one address. Sets its
 * `other_load_cpus`, `stolen_ns` and `disturbed`, if its waits were counted. The kernel's totals
 * come late, so that may change them for the blocks just before it too. */
void ilap_mark_blocks(ilap_work_meter *meter, ilap_work_reading now, ilap_worker_use use,
                      ilap_blocks *blocks);
