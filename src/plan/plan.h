/* From arguments to the variants to measure. */
#pragma once

#include "plan/arguments.h"
#include "plan/variant.h"

bool ilap_names_a_server(const ilap_arguments *arguments);

/* Opens the models, expands the sweeps, names the variants and finds their runtimes. */
bool ilap_make_plan(ilap_arena *arena, const ilap_arguments *arguments, ilap_plan *plan,
                    ilap_error *error);
