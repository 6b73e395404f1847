/* One test, such as pp512 or tg128, and the untimed pass that gives its outputs. */
#pragma once

#include "decoder.h"
#include "tokens.h"

typedef struct workload {
    struct llama_context *context;
    decoder decoder;
    token_test test;
    bool depth_is_cached;
} workload;

/* Draws the tokens. Fails for a size that llama.cpp would abort on. */
bool prepare_workload(workload *work, struct llama_context *context);
void free_workload(workload *work);

/* Leaves just the depth's tokens in the cache. */
bool reset_workload(workload *work);
bool run_workload(const workload *work);
/* Adds these to the cache, and waits until that is done. */
bool feed(const workload *work, llama_token *tokens, size_t count);
/* Of one embedding, or of one token's logits. */
size_t output_width(const workload *work, bool embeds);

/* Reports the logits, or the embeddings, at each of the first few tokens after the depth. */
bool report_outputs(workload *work);
