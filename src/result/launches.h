/* A launch's blocks and samples, as the result holds them. */
#pragma once

#include "result/recording.h"

#include <jansson.h>

void ilap_add_launch(json_t *variant, const ilap_launch_record *launch);
