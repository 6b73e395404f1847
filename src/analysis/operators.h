#pragma once

#include <jansson.h>

/* Adds the figures of each variant's `profile`, and against its baseline its `operator_changes`.
 * The speedups must be there already. */
void ilap_add_operator_figures(json_t *result);
