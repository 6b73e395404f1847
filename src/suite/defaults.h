/* What a suite gives all its jobs may fit only some of them, but must not be lost on all. */
#pragma once

#include "suite/prepare.h"

/* `overrides` are the command's flags. Refuses a flag, a gate or a name that fits no job, and warns
 * in `result` of any other default. Without `has_all_jobs`, one that was not prepared may take it,
 * so only flags are looked at, and only warned of. */
bool ilap_check_defaults(const ilap_suite *suite, const ilap_assignments *overrides,
                         const ilap_defaults_used *used, bool has_all_jobs, ilap_result *result,
                         ilap_error *error);
