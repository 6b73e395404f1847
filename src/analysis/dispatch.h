#pragma once

#include "stats/series.h"

#include <jansson.h>

/* Adds each variant's `dispatch`: its time at each length, and the line through those. */
void ilap_add_dispatch_figures(json_t *result);

/* A saved variant's times at one length. */
ilap_series ilap_read_length(ilap_arena *arena, const json_t *variant, double steps);
