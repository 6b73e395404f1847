/* From the user's models to one argument for each combination that the engines offer. */
#pragma once

#include "measures/measure.h"
#include "plan/arguments.h"

/* Rewrites the arguments. The plan then multiplies them by the user's own sweeps, and its first
 * variant has the default settings. `skipped` gets a sentence for each engine or device that reads
 * the model and cannot be tried. */
bool ilap_list_candidates(ilap_arena *arena, ilap_arguments *arguments, const ilap_measure *goal,
                          const char *scratch, ilap_strings *skipped, ilap_error *error);
