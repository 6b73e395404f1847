/* `inferlap run`: steady-state latency, and speedup against the first variant. */
#pragma once

#include "experiment/job.h"

/* Launches until the figures are precise or the time is up, captures, and finishes the runner. */
void ilap_measure_steadily(ilap_runner *runner);

/* The analysed result, which the caller owns; NULL if measuring could not start. */
json_t *ilap_experiment_run(ilap_arena *arena, const ilap_job *job, ilap_observer observer,
                            ilap_error *error);
