/* A saved variant's launches, in the forms that statistics take. */
#pragma once

#include "stats/series.h"

#include <jansson.h>

/* Adds an array's numbers to a list. */
void ilap_read_numbers(ilap_arena *arena, const json_t *array, ilap_numbers *numbers);

ilap_series ilap_read_series(ilap_arena *arena, const json_t *variant);
ilap_numbers ilap_read_samples(ilap_arena *arena, const json_t *variant);
/* One field of each launch that has it. */
ilap_numbers ilap_read_launch_field(ilap_arena *arena, const json_t *variant, const char *key);
