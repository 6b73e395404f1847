#pragma once

#include "plan/plan.h"

/* Gives each variant a short, unique name that shows what sets it apart, and its test. */
void ilap_name_variants(ilap_arena *arena, ilap_variant *variants, size_t count);
