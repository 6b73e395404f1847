/* Settings that are taken, and have no effect. Each of these adds sentences for warnings. */
#pragma once

#include "plan/variant.h"

/* Those that were given again, which replaced their first value. */
void ilap_list_replaced(ilap_arena *arena, const ilap_assignments *settings,
                        ilap_strings *sentences);

/* Those that have no bearing on this plan, and that ilap_check_plan() does not refuse. */
void ilap_list_unused(ilap_arena *arena, const ilap_plan *plan, ilap_strings *sentences);
