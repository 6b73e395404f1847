/* Finding the end of warm-up in a process's first calls. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Whether the times have stopped falling: the last third is no faster than the middle third by more
 * than 2%, or than their noise explains. The windows grow with the count, so a slow decline keeps
 * showing. Needs two times. */
bool ilap_has_settled(const double *times_ns, size_t count);

/* How many calls at the start were slower than the level that the last third holds. */
size_t ilap_slow_start(const double *times_ns, size_t count);

/* Each value is the log of a call's time over that of the call after it. Whether there are enough,
 * and both their median and their mean are within 2% of none, or beyond that by no more than their
 * noise, up to 5%. */
bool ilap_shows_no_penalty(const double *logs, size_t count);
