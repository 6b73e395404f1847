/* Giving tokens to a context, by whichever calls this build has for that. */
#pragma once

#include "log.h"

typedef struct decoder {
    struct llama_context *context;
    bool embeds;
    struct llama_batch_ext *batch; /* in builds that have llama_process */
} decoder;

decoder open_decoder(struct llama_context *context);
void close_decoder(decoder *d);

/* Adds at most one batch of tokens to the cache, and returns before the device has finished. The
 * last token gets an output; with `wants_all`, or for embeddings, each does. */
bool decode(const decoder *d, llama_token *tokens, size_t count, bool wants_all);
