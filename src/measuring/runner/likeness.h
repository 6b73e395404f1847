/* How far one call's outputs are from another's. */
#pragma once

#include "plan/variant.h"
#include "result/variant.h"

/* Two calls of one variant. `against` names the references. */
ilap_output_check ilap_compare_outputs(ilap_arena *arena, const ilap_assignments *settings,
                                       const ilap_tensors *outputs, const char *against,
                                       const ilap_tensors *references);

/* Every expected output needs a counterpart. */
ilap_output_check ilap_compare_with_expected(ilap_arena *arena, const ilap_variant *variant,
                                             const ilap_tensors *outputs, const char *path,
                                             const ilap_tensors *expected);

/* The baseline's outputs that have no counterpart are listed as unchecked. */
ilap_output_check ilap_compare_variants(ilap_arena *arena, const ilap_variant *variant,
                                        const ilap_tensors *outputs, const ilap_variant *baseline,
                                        const ilap_tensors *references);
