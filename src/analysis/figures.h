#pragma once

#include "result/json.h"

/* Adds each variant's times, memory and speedup, and the ranking, from the launches in a result. */
void ilap_add_figures(json_t *result);
