/* From a suite's job to one that can be measured. */
#pragma once

#include "suite/file.h"

/* As ilap_prepare_job(), with errors that give a line of the file. The job's command is one that
 * repeats it from the suite's folder. */
bool ilap_prepare_suite_job(ilap_arena *arena, const ilap_suite_job *from, const char *scratch,
                            ilap_job *job, ilap_error *error);

/* A hash of what a job's result depends on: its settings, models, runtimes and input files. */
const char *ilap_fingerprint(ilap_arena *arena, const ilap_suite_job *from, const ilap_job *job);

/* Which settings some job has a use for, each by the name that ilap_name_default() gives it. */
typedef struct ilap_defaults_used {
    ilap_strings named;   /* it has no key, or its key is in one of the job's models */
    ilap_strings bearing; /* and it changes what the job does */
} ilap_defaults_used;

/* "ORIGIN", or "ORIGIN KEY". */
const char *ilap_name_default(ilap_arena *arena, const ilap_assignment *given);

void ilap_note_defaults_used(ilap_arena *arena, const ilap_suite_job *from, const ilap_job *job,
                             ilap_defaults_used *used);
