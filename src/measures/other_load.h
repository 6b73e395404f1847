#pragma once

#include "result/result.h"

/* The share of the sound variants' timed calls that are in disturbed blocks; NaN where the kernel
 * kept no count. */
double ilap_disturbed_share(const ilap_result *result);

/* `cpus` were usable. The speedups must be there. */
void ilap_warn_of_other_load(ilap_result *result, double cpus);
