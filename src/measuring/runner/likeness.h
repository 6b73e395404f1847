/* How near one set of outputs is to another. */
#pragma once

#include "plan/values.h"
#include "result/variant.h"

/* The worst of all outputs, within a variant's tolerances. `against` names the references, and
 * `all_required` makes one with no counterpart count. */
ilap_output_check ilap_compare_outputs(ilap_arena *arena, const ilap_assignments *settings,
                                       const ilap_tensors *outputs, const char *against,
                                       const ilap_tensors *references, bool all_required);
