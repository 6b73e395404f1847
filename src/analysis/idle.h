#pragma once

#include "stats/series.h"

#include <jansson.h>

/* Adds each variant's `idle`: its points, its cliff, and its speedup at each pause. The warm
 * figures must be there already. */
void ilap_add_idle_figures(json_t *result);

/* The calls after one pause in a saved variant's planned trials: their times, or with `over_warm`
 * their penalties. */
ilap_series ilap_read_pause(ilap_arena *arena, const json_t *variant, double pause_ns,
                            bool over_warm);
