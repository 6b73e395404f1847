/* Running an experiment. A process may prepare and run any number of jobs, each with a new plan. */
#pragma once

#include "measuring/job/experiment.h"

/* Fills in the rest of a job that has its experiment, command and scratch folder. All bad usage and
 * input shows here, and nothing is written. The budget starts once the models are on disk and the
 * adapters are compiled. */
bool ilap_prepare_job(ilap_arena *arena, ilap_arguments *arguments, ilap_job *job,
                      ilap_error *error);

/* The result, with its figures and warnings; NULL if measuring could not start. */
ilap_result *ilap_run_job(ilap_arena *arena, const ilap_job *job, ilap_observer observer,
                          ilap_error *error);

/* Adds the path of every file that a prepared job reads, and that the user may have written. */
void ilap_list_files_read(ilap_arena *arena, const ilap_job *job, ilap_strings *paths);
