#pragma once

#include "result/json.h"

/* Adds each variant's `idle`: its points, its cliff, and its speedup at each pause. The warm
 * figures must be there already. */
void ilap_add_idle_figures(json_t *result);
