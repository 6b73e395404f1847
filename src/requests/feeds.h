/* From a plan to what its variants are fed, with requests or without. */
#pragma once

#include "inputs/feed.h"
#include "requests/tokens.h"

/* One feed for each of the plan's variants; NULL on failure. `scratch` is a folder that lasts as
 * long as they do. */
ilap_feed *ilap_make_feeds(ilap_arena *arena, const ilap_plan *plan, const char *scratch,
                           ilap_engine_tokenizer *tokenizer, ilap_error *error);

/* Adds a sentence for each setting of text that the requests give nothing to act on. */
void ilap_list_unused_for_text(ilap_arena *arena, const ilap_feed *feeds, size_t count,
                               ilap_strings *sentences);
