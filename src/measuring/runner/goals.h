/* Whether a run has sampled enough. */
#pragma once

#include "measuring/runner/runner.h"

/* Every speedup is precise, as is the latency of a variant that has no peer. `launch_ns` is what
 * another launch would take. */
bool ilap_medians_are_precise(const ilap_runner *runner, double launch_ns);

/* Every measure that was asked for is precise, and every limit is far from its figure. */
bool ilap_has_what_was_asked(const ilap_runner *runner);

/* The fewest calls that a variant has made, over what the rarest tail that was asked for needs.
 * Infinite if none was. */
double ilap_share_of_needed_calls(const ilap_runner *runner);
