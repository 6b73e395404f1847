/* When a measure that was asked for is known well enough. */
#pragma once

#include "result/figures.h"

/* Each of these is an interval's width over the width that would do, so 1 or less is enough. It is
 * infinite for a figure with one bound. */

/* For --measure. `precision` is a fraction, or NaN for the default. */
double ilap_width_for_measure(const ilap_figure *figure, double precision);
/* For a limit. */
double ilap_width_for_limit(ilap_estimate figure, double bound);
