/* What a suite gives all its jobs may fit only some of them, but must not be lost on all. */
#pragma once

#include "suite/prepare.h"

typedef enum ilap_selection { ILAP_ALL_JOBS, ILAP_NAMED_JOBS, ILAP_SHARE_OF_JOBS } ilap_selection;

/* `overrides` are the command's flags. Refuses a gate or a name that fits no job, and warns in
 * `result` of any other flag or default. Where only some jobs run, another may take a default, so
 * only flags are looked at. A share is also spared a gate that the other shares may use. */
bool ilap_check_defaults(const ilap_suite *suite, const ilap_assignments *overrides,
                         const ilap_defaults_used *used, ilap_selection selection,
                         ilap_result *result, ilap_error *error);
