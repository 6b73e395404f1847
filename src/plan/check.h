#pragma once

#include "plan/variant.h"

/* Refuses flags that would have no effect, or not the one that was meant. */
bool ilap_check_plan(ilap_arena *arena, const ilap_plan *plan, ilap_error *error);

/* Whether one of the command's settings has a bearing on any variant. The error says why not. */
bool ilap_is_used(const ilap_plan *plan, const ilap_assignment *given, ilap_error *error);

/* Whether there is nothing to compare it with. */
bool ilap_is_alone_in_test(const ilap_plan *plan, const ilap_variant *variant);
