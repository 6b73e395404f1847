/* --fail-slower. */
#pragma once

#include <jansson.h>

/* Adds `gate`, over every comparison in a measured result or a diff, in place of any that it had.
 * Does nothing for a limit that is NaN. */
void ilap_add_gate(json_t *result, double limit_percent);
