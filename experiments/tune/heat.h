/* A heat is one brief launch of some candidates, timed in turns. */
#pragma once

#include "experiments/tune/search.h"

/* The default, alone. Its sizes and outputs are then what all others are held to. */
ilap_result *ilap_try_default(ilap_search *search, ilap_error *error);

/* Adds what it showed to the search. False if measuring could not start. */
bool ilap_run_heat(ilap_search *search, const ilap_heat *planned, ilap_error *error);

/* Gives a part's variants a --timeout that suits the search, unless the user gave one. */
void ilap_limit_patience(ilap_arena *arena, const ilap_search *search, ilap_job *part,
                         const size_t *members);
