/* Small plots made of block characters. */
#pragma once

#include "core/stats/series.h"

/* As long as that share of so many cells, to an eighth of one. */
const char *ilap_draw_text_bar(ilap_arena *arena, double share, size_t cells);

/* One cell for each value above 0, or for the median of several where there are more than
 * `most_cells`. Its height is on a logarithmic scale that spans at least 20%, so that a little
 * noise looks flat. NaN is a gap, drawn as a dot. */
const char *ilap_draw_sparkline(ilap_arena *arena, const ilap_numbers *values, size_t most_cells);
