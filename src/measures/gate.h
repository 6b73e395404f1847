/* --fail-slower. */
#pragma once

#include "result/result.h"

/* Adds `gate`, over every comparison in a measured result or a diff, in place of any that it had.
 * Does nothing for a limit that is NaN. */
void ilap_add_gate(ilap_result *result, double limit_percent);
