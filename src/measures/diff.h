/* Two results that were measured apart. */
#pragma once

#include "measures/asked.h"
#include "result/result.h"

/* Fills `diff`, which has its settings and the paths of its two sides, and gates it. It will point
 * into both results. False if they have nothing to compare. */
bool ilap_compare_results(ilap_result *diff, const ilap_result *older, const ilap_result *newer,
                          const ilap_asked *asked, ilap_error *error);
