/* --rotate: the sizes of a sweep as calls that one session meets in turn. */
#pragma once

#include "requests/traffic.h"

/* One feed for each of the plan's variants, each with its traffic. NULL on failure. */
ilap_feed *ilap_rotate_sizes(ilap_arena *arena, const ilap_plan *plan, double room_bytes,
                             ilap_error *error);
