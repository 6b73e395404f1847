/* Two results that were measured apart. */
#pragma once

#include "result/result.h"

/* Fills `diff`, which has its settings and the paths of its two sides. It will point into both
 * results. False if they have nothing to compare. */
bool ilap_compare_results(ilap_result *diff, const ilap_result *older, const ilap_result *newer,
                          ilap_error *error);
