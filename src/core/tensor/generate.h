/* Filling an allocated tensor. One stream gives the same values whatever the element type, as
 * nearly as the type can hold them. */
#pragma once

#include "core/base/random.h"
#include "core/tensor/tensor.h"

void ilap_fill_constant(ilap_tensor *tensor, ilap_number value);
/* Counts up from `first` along the last axis. */
void ilap_fill_positions(ilap_tensor *tensor, int64_t first);
/* From `low` up to `high`. */
void ilap_fill_reals(ilap_tensor *tensor, double low, double high, ilap_random random);
/* From `low` to `high`, both included. */
void ilap_fill_integers(ilap_tensor *tensor, int64_t low, int64_t high, ilap_random random);

/* For string tensors: every element is `text`, or a random lowercase word if that is NULL. */
bool ilap_fill_strings(ilap_arena *arena, ilap_tensor *tensor, const char *text, ilap_random random,
                       ilap_error *error);
/* The bytes that each of those elements takes. */
size_t ilap_string_size(const char *text);
