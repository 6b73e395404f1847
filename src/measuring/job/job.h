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

/* For an experiment's `conduct`. */
/* A job of some of the variants, in this order, each held against the first of its test. Its clock
 * starts now, and the caller gives it a budget. */
ilap_job ilap_part_of_job(ilap_arena *arena, const ilap_job *job, const size_t *indexes,
                          size_t count);
/* As ilap_run_job() does for other experiments. */
ilap_result *ilap_measure_job(ilap_arena *arena, const ilap_job *job, ilap_observer observer,
                              ilap_error *error);
/* All variants take the sizes that one of them turned out to need, so that they do the same work.
 */
bool ilap_share_sizes(ilap_arena *arena, const ilap_job *job, const ilap_presets *sizes,
                      ilap_error *error);
/* One with the job's settings and warnings, and no variant yet. */
ilap_result *ilap_begin_job_result(ilap_arena *arena, const ilap_job *job);

/* Adds the path of every file that a prepared job reads, and that the user may have written. */
void ilap_list_files_read(ilap_arena *arena, const ilap_job *job, ilap_strings *paths);
