/* Two results that were measured apart. */
#pragma once

#include "base/error.h"

#include <jansson.h>

/* Fills `diff`, which has the fields that every result starts with. False if they have nothing to
 * compare. */
bool ilap_compare_results(json_t *diff, const json_t *older, const json_t *newer,
                          double margin_percent, ilap_error *error);
