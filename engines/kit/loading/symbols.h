/* Loading a runtime's library, and its functions by name, so that building needs no SDK.
 *
 * An adapter lists its functions as X(result, name, parameters). */
#pragma once

#include "kit.h"

#define DECLARE_SYMBOL(result, name, parameters) result(*name) parameters;

/* The one that the setting "runtime" names. NULL after telling the host why. */
void *open_runtime(void);
/* Fails if it is missing. `runtime` says what it should have been, such as "OpenVINO 2024 or
 * later". */
bool find_symbol(void *library, const char *name, void *function, const char *runtime);
/* Leaves a NULL if it is missing. */
void find_optional_symbol(void *library, const char *name, void *function);
