#pragma once

#include <jansson.h>

/* Adds tokens per second, time to the first token, and the time of each later one, to the variants
 * that count tokens. Their latency must be there already. */
void ilap_add_token_figures(json_t *result);
