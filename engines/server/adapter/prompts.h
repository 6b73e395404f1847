/* Prompts that no cache has seen. */
#pragma once

#include "bytes.h"

/* Words that are one token each in nearly every tokenizer, and of one length, so that the count of
 * tokens follows that of words. They are never the same, even in another command, since a server's
 * cache outlives that. */
void add_fresh_words(bytes *text, size_t count);
/* The same words each time. */
void add_fixed_words(bytes *text, size_t count);
