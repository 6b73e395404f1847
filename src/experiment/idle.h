/* `inferlap idle`: how long a call takes after each of several pauses. */
#pragma once

#include "experiment/job.h"

typedef struct ilap_idle_plan {
    ilap_numbers pauses_ns;
    double round_ns;  /* the pauses of one round */
    double budget_ns; /* for all variants */
} ilap_idle_plan;

/* Makes a GGUF's call one token into an empty cache, where the user has not said otherwise. */
bool ilap_apply_idle_defaults(ilap_arena *arena, ilap_assignments *settings, ilap_error *error);

bool ilap_plan_idle(ilap_arena *arena, const ilap_plan *plan, ilap_idle_plan *idle,
                    ilap_error *error);

/* The analysed result, which the caller owns; NULL if measuring could not start. */
json_t *ilap_experiment_idle(ilap_arena *arena, const ilap_job *job, const ilap_idle_plan *idle,
                             ilap_observer observer, ilap_error *error);
