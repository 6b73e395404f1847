/* The course of one search: the default, heats, and the confirming run. */
#pragma once

#include "measuring/job/experiment.h"

ilap_result *ilap_conduct_tuning(ilap_arena *arena, const ilap_job *job, ilap_observer observer,
                                 ilap_error *error);
