#pragma once

#include "experiments/profile/timeline.h"
#include "result/result.h"

/* Gives a variant its profile, and how that differs from its baseline's, which must be added first.
 */
void ilap_add_profile(ilap_result *result, const ilap_variant_result *variant,
                      const ilap_timeline_totals *totals, const ilap_launches *launches);
