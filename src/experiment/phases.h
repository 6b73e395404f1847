/* `inferlap phases`: where the time of one call goes, on the host. */
#pragma once

#include "experiment/job.h"

/* The analysed result, which the caller owns; NULL if measuring could not start. */
json_t *ilap_experiment_phases(ilap_arena *arena, const ilap_job *job, ilap_observer observer,
                               ilap_error *error);
