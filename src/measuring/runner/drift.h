/* Reading the outputs of later calls, outside the timing, and holding them against the first. */
#pragma once

#include "measuring/runner/contender.h"

/* Reads those of the latest call, unless reading has taken its share of the time. NaN or infinity
 * that the first call did not have fails the variant. Any other difference is recorded as drift. */
void ilap_watch_outputs(ilap_contender *contender, bool launch_has_ended);
