#pragma once

#include <jansson.h>

/* Warns where a speedup compares different work, or where outputs cannot show that it is sound. */
void ilap_add_fairness_warnings(json_t *result);
