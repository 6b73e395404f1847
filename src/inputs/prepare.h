/* From a plan to the tensors that its variants are fed. */
#pragma once

#include "inputs/feed.h"

/* One feed for each of the plan's variants; NULL on failure. */
ilap_feed *ilap_make_feeds(ilap_arena *arena, const ilap_plan *plan, ilap_error *error);
