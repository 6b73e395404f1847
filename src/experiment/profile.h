/* `inferlap profile`: time and placement by operator. */
#pragma once

#include "experiment/job.h"

/* The analysed result, which the caller owns; NULL if measuring could not start. */
json_t *ilap_experiment_profile(ilap_arena *arena, const ilap_job *job, ilap_observer observer,
                                ilap_error *error);
