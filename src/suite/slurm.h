/* A suite's jobs as Slurm arrays. Each task is one whole job, which a node runs as `inferlap suite
 * --task` and saves into the shared folder. */
#pragma once

#include "suite/session.h"

/* Before anything is written: whether Slurm would take each job that is left to do. */
bool ilap_check_slurm(ilap_session *session, ilap_error *error);

/* Fails while tasks of an earlier run into this folder are still in the queue. */
bool ilap_check_queue(ilap_session *session, ilap_error *error);

/* Submits what is left to do, and follows it to its end; Ctrl-C cancels it. A job that Slurm
 * refuses fails alone. On false, nothing is left in the queue. */
bool ilap_run_on_slurm(ilap_session *session, ilap_error *error);
