/* A launch's blocks and samples, as the result holds them. */
#pragma once

#include "result/recording.h"

#include <jansson.h>

void ilap_add_launch(json_t *variant, const ilap_launch_record *launch);

/* Adds the phases and marks of the block's first call to the array `list`. */
void ilap_add_moments(json_t *into, const char *list, const ilap_block *block);
