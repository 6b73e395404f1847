/* From a plan to the tensors that its variants are fed. */
#pragma once

#include "inputs/feed.h"

/* One blank feed for each of the plan's variants; NULL on failure. */
ilap_feed *ilap_draft_feeds(ilap_arena *arena, const ilap_plan *plan, ilap_error *error);

/* A blank copy, which may be changed before it is filled. */
ilap_feed ilap_blank_feed(ilap_arena *arena, const ilap_feed *feed);

/* Chooses the shapes and the values of blank feeds. One that has traffic is left as it is. */
bool ilap_fill_feeds(ilap_arena *arena, ilap_feed *feeds, size_t count, ilap_error *error);
