/* A suite's jobs as Slurm arrays. Each task is one whole job, which a node runs as `inferlap suite
 * --task` and saves into the shared folder. */
#pragma once

#include "suite/session.h"

/* Fails while tasks of an earlier run into this folder are still in the queue; and, for a run that
 * `will_submit`, if squeue cannot say. */
bool ilap_check_queue(ilap_session *session, bool will_submit, ilap_error *error);

/* Submits what is left to do, and follows it to its end; Ctrl-C cancels it. A job that Slurm
 * refuses fails alone. On false, it has tried to cancel what is left in the queue. */
bool ilap_run_on_slurm(ilap_session *session, ilap_error *error);
