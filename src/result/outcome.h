#pragma once

#include <jansson.h>
#include <stdbool.h>

/* What a result comes to, in one word: "interrupted", "failed", "slower", "undecided" or "ok". */
const char *ilap_outcome_of(const json_t *result);

/* Whether a job with this status was measured to its end, whatever its gate said. */
bool ilap_is_finished(const char *status);
