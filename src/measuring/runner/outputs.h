/* Checking each variant's outputs against --expect and against its baseline's. */
#pragma once

#include "measuring/runner/runner.h"

/* Records the comparisons, and fails the variants that do not pass. Call it again after more
 * launches: it does new work only where a baseline has failed since, or outputs have drifted. */
void ilap_check_outputs(ilap_runner *runner);
