#pragma once

#include "inputs/feed.h"

/* Adds a sentence for each array of --inputs that no variant takes, and for an --image-scale that
 * has no image. */
void ilap_list_unused_inputs(ilap_arena *arena, const ilap_feed *feeds, size_t count,
                             ilap_strings *sentences);
