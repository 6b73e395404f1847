#pragma once

#include "core/base/buffer.h"

/* Empties the arrays of samples in a result's JSON, which are most of it, so that they need not be
 * parsed. Lines keep their numbers, and an array that does not end is left for the parser to
 * refuse. */
void ilap_empty_samples(ilap_buffer *json);
