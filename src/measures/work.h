/* Whether two variants do the same work. */
#pragma once

#include "result/result.h"

/* Adds the warning `different_work` if their tensors or settings show that they do not. True if the
 * difference is more than in the number of their outputs. The names are for the message. */
bool ilap_check_work(ilap_result *result, const ilap_variant_result *variant, const char *name,
                     const ilap_variant_result *baseline, const char *baseline_name);
