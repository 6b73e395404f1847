/* What a model gives at padded positions means nothing, and is kept out of every comparison. */
#pragma once

#include "requests/traffic.h"

/* For each output that starts with the shape of the call's mask: cuts it to the longest row, and
 * sets what the mask hides to zero. */
void ilap_clear_padding(const ilap_feed *feed, size_t call, ilap_tensors *outputs);
