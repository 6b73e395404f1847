/* Whether Slurm can give a suite's jobs what they need. */
#pragma once

#include "suite/session.h"

/* Before anything is written: whether Slurm would take each job that is left to do. Warns of a
 * shared node, a short time limit, and variables that stand in the way. */
bool ilap_check_slurm(ilap_session *session, ilap_error *error);

/* Within a task, a warning if its partition puts other jobs on its node; otherwise NULL. */
const char *ilap_why_node_is_shared(ilap_arena *arena);
