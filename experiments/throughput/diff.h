/* Two results of `throughput` that were measured apart. */
#pragma once

#include "measures/asked.h"

void ilap_compare_under_load(ilap_result *diff, const ilap_result *older, const ilap_result *newer,
                             const ilap_asked *asked);
