/* `inferlap dispatch`: what one graph node costs on a ggml device. */
#pragma once

#include "experiment/job.h"

typedef struct ilap_dispatch_plan {
    ilap_numbers steps; /* the lengths; variants are compared at the first */
    ilap_strings
        skipped; /* why each device that was not named, and cannot run the graph, is left out */
} ilap_dispatch_plan;

/* Rewrites the arguments as one variant for each device: those named, or else all that can run the
 * graph, which takes a probe of each build. */
bool ilap_plan_dispatch(ilap_arena *arena, ilap_arguments *arguments, const char *scratch,
                        ilap_dispatch_plan *dispatch, ilap_error *error);

/* The analysed result, which the caller owns; NULL if measuring could not start. */
json_t *ilap_experiment_dispatch(ilap_arena *arena, const ilap_job *job,
                                 const ilap_dispatch_plan *dispatch, ilap_observer observer,
                                 ilap_error *error);
