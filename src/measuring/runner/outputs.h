/* Checking each variant's outputs against --expect and against its baseline's. */
#pragma once

#include "measuring/runner/runner.h"

/* The first variant of the same test that has not failed. */
const ilap_contender *ilap_baseline_of(const ilap_runner *runner, const ilap_contender *contender);

/* Records the comparisons, and fails the variants that do not pass. Call it again after more
 * launches: it does new work only where a baseline has failed since. */
void ilap_check_outputs(ilap_runner *runner);
