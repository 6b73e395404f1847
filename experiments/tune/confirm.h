/* The best of many noisy looks was probably lucky, so it is measured again, against the default. */
#pragma once

#include "experiments/tune/search.h"

/* The confirming run, with `tune.best`, `tune.challenger` and `tune.gain`. A challenger that fails
 * in it is out, and the next takes its place. NULL if measuring could not start. */
ilap_result *ilap_confirm(ilap_search *search, ilap_error *error);

/* Replaces the gate with one that holds only the variant to ship; all, where there is none. */
void ilap_gate_the_best(ilap_result *result, const ilap_asked *asked);
