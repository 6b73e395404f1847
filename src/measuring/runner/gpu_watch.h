/* Which GPUs a contender's worker uses, how much of their memory it holds, and in what condition
 * they are. With no GPU, none of this does anything. */
#pragma once

#include "core/platform/process.h"
#include "measuring/runner/recording.h"
#include "sensors/gpus.h"

/* One for all the contenders. */
typedef struct ilap_gpu_watch {
    ilap_arena *arena;
    ilap_gpus gpus;
    ILAP_LIST(unsigned) own_pids; /* all that have been found to be our workers' */
} ilap_gpu_watch;

/* What is known of one worker. Zero is one that uses none. */
typedef struct ilap_gpu_use {
    ilap_gpu_processes before; /* it started */
    unsigned outer_pid;        /* that NVML knows it by, if that is not its own; or 0 */
    ilap_gpu_set gpus;
    uint64_t read_at_ns; /* their condition, last */
} ilap_gpu_use;

#define ILAP_UNSEEN_ON_GPU                                                                         \
    "it uses CUDA, and NVML does not show on which GPU, as can happen in a container or with MIG"

/* Before the worker starts. */
void ilap_begin_gpu_use(ilap_gpu_watch *watch, ilap_gpu_use *use);

/* Finds the worker's GPUs, and raises the launch's peak to what it holds now. The first time must
 * come before the next worker starts. */
void ilap_note_gpu_use(ilap_gpu_watch *watch, ilap_gpu_use *use, const ilap_process *worker,
                       ilap_launch *launch);

/* Adds the condition of each of its GPUs to the launch. `pause_ns` is how long it has rested, or
 * NaN right after its calls. */
void ilap_add_gpu_states(ilap_arena *arena, const ilap_gpu_watch *watch, ilap_gpu_use *use,
                         double pause_ns, ilap_launch *launch);
