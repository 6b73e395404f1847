/* Finding an engine's runtime and its adapter. */
#pragma once

#include "plan/variant.h"

/* Gives each variant's backend the path of its library. */
bool ilap_find_backends(ilap_arena *arena, ilap_plan *plan, ilap_error *error);

/* Fills in the rest of a backend that has its engine and its library's path, compiling the adapter
 * if need be. */
bool ilap_prepare_backend(ilap_arena *arena, ilap_backend *backend, const char *scratch,
                          ilap_error *error);
/* The same for all of a plan's. */
bool ilap_prepare_backends(ilap_arena *arena, ilap_plan *plan, const char *scratch,
                           ilap_error *error);

/* Where the user says that its runtime is; NULL for the usual places. */
const char *ilap_location_of(const ilap_engine *engine, const ilap_assignments *settings);
