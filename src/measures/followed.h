/* The figures that are followed over time, by `history` and --bmf. */
#pragma once

#include "measures/asked.h"

/* Of a variant that has not failed: those of the measures that the table marks, those that its run
 * asked for, and these, which may be NULL. The one that it is judged by comes first. */
ilap_placed_figures ilap_list_followed(ilap_arena *arena, const ilap_result *result,
                                       const ilap_variant_result *variant, const ilap_asked *asked);

/* Whether some of those measures would have to be worked out from this result's samples. */
bool ilap_needs_samples(const ilap_result *result, const ilap_asked *asked);
