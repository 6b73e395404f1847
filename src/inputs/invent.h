/* Values for an input that the user gave none for. */
#pragma once

#include "inputs/feed.h"

/* Gives each input its `limit`. */
void ilap_share_limits(ilap_feed *feeds, size_t count);

/* Allocates and fills the tensor. All of the feed's shapes are chosen. */
bool ilap_invent(ilap_arena *arena, const ilap_feed *feed, ilap_input *input, ilap_error *error);
