/* Fixing a model's free dimensions at the inputs' sizes, for a provider that takes no others.
 *
 * The settings "free_dim", "free_dim_input" and "free_dim_axis" list each place where a name stands
 * in the model's inputs. The name is empty where the model has none. */
#pragma once

#include "library.h"

bool ort_needs_fixed_dimensions(const char *provider);
bool ort_fix_dimensions(OrtSessionOptions *options);
/* Fails if a request has another size than the one that was fixed. */
bool ort_check_fixed_dimensions(const ilap_tensor *inputs, size_t count);
/* An input with a free dimension that could not be fixed; or NULL. */
const char *ort_unfixed_input(void);
