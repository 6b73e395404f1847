/* Lists and ranges of numbers. */
#pragma once

#include "core/base/error.h"
#include "core/stats/series.h"

/* Of one setting, with its ranges expanded. */
enum { ILAP_MOST_VALUES = 1000 };

/* "1,2,4-16*2,20-40+10" as one text for each value. What is no range is left as it is. */
bool ilap_expand_integers(ilap_arena *arena, const char *text, ilap_strings *values,
                          ilap_error *error);

/* "0,50ms,1-2s+250ms,10s-3min*2" in nanoseconds, sorted, with no repeats. A range with no step has
 * nine points. */
bool ilap_expand_durations(ilap_arena *arena, const char *text, ilap_numbers *values_ns,
                           ilap_error *error);
