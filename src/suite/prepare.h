/* From a suite's job to one that can be measured. */
#pragma once

#include "suite/file.h"

/* As ilap_prepare_job(), with errors that give a line of the file. The job's command is one that
 * repeats it from the suite's folder. */
bool ilap_prepare_suite_job(ilap_arena *arena, const ilap_suite_job *from, const char *scratch,
                            ilap_job *job, ilap_error *error);

/* A hash of what a job's result depends on: its settings, models, runtimes and input files. */
const char *ilap_fingerprint(ilap_arena *arena, const ilap_suite_job *from, const ilap_job *job);

/* Adds "ORIGIN KEY" for each of the job's keyed settings that names something in its models. */
void ilap_note_defaults_used(ilap_arena *arena, const ilap_suite_job *from, const ilap_job *job,
                             ilap_strings *origins);
