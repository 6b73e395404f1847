/* From windows to figures, capacities and warnings. */
#pragma once

#include "measures/asked.h"

/* May be repeated on a saved result, with other questions. */
void ilap_answer_under_load(ilap_result *result, const ilap_asked *asked);
