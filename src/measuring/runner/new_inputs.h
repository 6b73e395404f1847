/* Finding out whether a target answers from a cache, since all its timed calls have one input. */
#pragma once

#include "measuring/runner/contender.h"

/* After a launch's timing and checks, and only once for a variant: changes the inputs in place, and
 * warns if a new input is much slower than a repeated one. The target's inputs stay changed. If it
 * cannot take the new ones its worker is closed, and that is no failure. */
void ilap_try_new_inputs(ilap_contender *contender);
