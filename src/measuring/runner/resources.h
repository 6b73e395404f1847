/* Which CPUs a worker gets, and whether there is memory for it. */
#pragma once

#include "measuring/runner/runner.h"

/* The core that the variants share in this launch; -1 for none. */
int ilap_choose_shared_cpu(const ilap_plan *plan);

/* Where the contender's worker runs, in a launch that shares that core. */
ilap_launch_options ilap_options_on(const ilap_runner *runner, const ilap_contender *contender,
                                    int shared_cpu, bool has_company);

/* Makes the run exclusive, and says why, if `next` may not be loaded while the loaded contenders
 * stay. True if it did. */
bool ilap_turn_exclusive_for(ilap_runner *runner, const ilap_contender *next);

/* Whether the launch that is about to start is to load one variant at a time. */
bool ilap_wants_load_times(const ilap_runner *runner);
/* How many may load at once in the others. */
size_t ilap_loads_at_once(const ilap_runner *runner, int shared_cpu);
