/* A suite's jobs as Slurm arrays. Each task is one whole job, which a node runs as `inferlap suite
 * --only` and saves into the shared folder. */
#pragma once

#include "suite/session.h"

/* Before anything is written. */
bool ilap_check_slurm(ilap_arena *arena, ilap_error *error);

/* Submits what is left to do, and follows it to its end; Ctrl-C cancels it. False if it could not
 * all be submitted, and then none of it is left in the queue. */
bool ilap_run_on_slurm(ilap_session *session, ilap_error *error);
