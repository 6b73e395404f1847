/* Where the mean, the tail or the memory tells another story than the median. */
#pragma once

#include "result/result.h"

/* Whether this one of a variant's figures does. With a baseline that is about its change. With
 * none, only the mean can, by lying far above the median. */
bool ilap_tells_another_story(const ilap_figures *figures, const ilap_figure *figure);

/* Adds the warning `tail_differs`, if any of them does. */
void ilap_warn_of_stories(ilap_result *result, const char *name, const ilap_figures *figures);

/* Whether the mean grew far more than the median, though too few calls were slow to be sure. */
bool ilap_mean_looks_worse(const ilap_figures *figures);
