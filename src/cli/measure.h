/* What the commands that measure models have in common. */
#pragma once

#include "cli/commands.h"
#include "experiment/job.h"

/* Checks the output paths, and prepares the job. */
bool ilap_begin_measuring(const ilap_invocation *invocation, ilap_job *job, ilap_error *error);

typedef void ilap_terminal_report(ilap_page *page, const json_t *result, bool verbose);

/* Reports and frees the result, or refuses with the error if there is none. */
ilap_exit_code ilap_end_measuring(const ilap_invocation *invocation, json_t *result,
                                  ilap_terminal_report *report, const ilap_error *error);

/* The whole of a command that needs no plan of its own. */
ilap_exit_code ilap_measure(const ilap_invocation *invocation,
                            json_t *(*experiment)(ilap_arena *, const ilap_job *, ilap_observer,
                                                  ilap_error *),
                            ilap_terminal_report *report);
