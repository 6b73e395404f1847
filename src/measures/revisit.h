/* Asking new questions of a saved result. */
#pragma once

#include "measures/asked.h"
#include "result/result.h"

/* Adds the measures that it lacks, from its samples, and a gate in place of any that it had. Does
 * nothing if nothing is asked. */
void ilap_revisit(ilap_result *result, const ilap_asked *asked);
