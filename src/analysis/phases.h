#pragma once

#include <jansson.h>

/* Adds each variant's `phases`, and against its baseline its `phase_changes`. The speedups must be
 * there already. */
void ilap_add_phase_figures(json_t *result);
