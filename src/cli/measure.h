/* What the commands that measure models have in common. */
#pragma once

#include "cli/commands.h"
#include "experiment/job.h"

/* Checks the output paths, and prepares the job. */
bool ilap_begin_measuring(const ilap_invocation *invocation, ilap_job *job, ilap_error *error);

/* The whole of a command that needs no plan of its own. */
ilap_exit_code ilap_measure(const ilap_invocation *invocation,
                            json_t *(*experiment)(ilap_arena *, const ilap_job *, ilap_observer,
                                                  ilap_error *));
