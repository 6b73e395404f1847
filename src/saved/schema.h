/* Holding a result to the published JSON Schema, so that no report meets a field that it cannot
 * use. It knows the keywords that the schema uses, and no others. */
#pragma once

#include "base/error.h"

#include <jansson.h>

/* Makes numbers of those in quotes. The message names the first field that is wrong. */
bool ilap_check_schema(json_t *result, ilap_error *error);
