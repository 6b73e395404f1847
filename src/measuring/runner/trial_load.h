/* An untimed first load of a variant that compiles as it loads.
 *
 * It compiles into a private cache, which gives the cold load time, and it may turn on whatever the
 * runtime needs to show where nodes ran. None of that can then disturb a timed worker. */
#pragma once

#include "measuring/runner/runner.h"

/* Tries each variant that needs it. The default budget does not count this time. */
void ilap_run_trial_loads(ilap_runner *runner);
