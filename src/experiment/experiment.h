/* The commands that measure. A new one is a file here, and a row in experiment.c. */
#pragma once

#include "experiment/job.h"

typedef struct ilap_experiment {
    const char *name;
    unsigned bit; /* among the commands */
    /* These two may be NULL. The first may rewrite the arguments, before there is a plan; the
     * second follows the plan. Both may keep what they settle in the job's `own`. */
    bool (*adjust)(ilap_arena *arena, ilap_arguments *arguments, ilap_job *job, ilap_error *error);
    bool (*plan)(ilap_arena *arena, ilap_job *job, ilap_error *error);
    /* The analysed result, which the caller owns; NULL if measuring could not start. */
    json_t *(*measure)(ilap_arena *arena, const ilap_job *job, ilap_observer observer,
                       ilap_error *error);
} ilap_experiment;

extern const ilap_experiment ilap_run, ilap_idle, ilap_phases, ilap_profiling, ilap_dispatch;

/* NULL, with a hint at the name that was meant, if there is none of this name. */
const ilap_experiment *ilap_find_experiment(ilap_arena *arena, const char *name, ilap_error *error);

/* Fills in the rest of a job that has its command and scratch folder. All bad usage and input shows
 * here, and nothing is written. The budget starts once the models are on disk and the adapters are
 * compiled. */
bool ilap_prepare_job(ilap_arena *arena, const ilap_experiment *experiment,
                      ilap_arguments *arguments, ilap_job *job, ilap_error *error);
