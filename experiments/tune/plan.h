/* What `tune` is asked to do. */
#pragma once

#include "experiments/tune/space.h"
#include "measuring/job/experiment.h"

typedef struct ilap_tune_plan {
    ilap_measure goal;
    ilap_strings skipped; /* a sentence for each engine or device that is not in the space */
    ilap_space space;
    bool has_time_limit;
} ilap_tune_plan;

extern const ilap_setting_group ilap_tune_settings;

bool ilap_adjust_for_tuning(ilap_arena *arena, ilap_arguments *arguments, ilap_job *job,
                            ilap_error *error);
bool ilap_plan_tuning(ilap_arena *arena, ilap_job *job, ilap_error *error);
