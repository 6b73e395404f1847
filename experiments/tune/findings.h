/* What a search learnt, as a result holds it. */
#pragma once

#include "experiments/tune/search.h"

/* Fills in the rest of `tune`, and adds the search's warnings. */
void ilap_add_findings(ilap_result *result, const ilap_search *search);
