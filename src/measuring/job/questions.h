/* Holding what the user asks for against the plan, before anything is measured. */
#pragma once

#include "measuring/job/experiment.h"

/* Fills the job's `asked`. Refuses a gate or a measure that nothing can be held against. One that a
 * suite gives all its jobs is left out of such a job instead, with a warning. */
bool ilap_settle_questions(ilap_arena *arena, ilap_job *job, ilap_error *error);

/* Once there are feeds: refuses a measure of items or audio that no variant has. */
bool ilap_check_amounts(const ilap_job *job, ilap_error *error);
