#include "decoder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_IS_FULL = 1, BAD_BATCH = -1 };

decoder open_decoder(struct llama_context *context) {
    decoder made = {.context = context, .embeds = setting_is("embeddings", "true")};
#ifdef HEADER_HAS_llama_process
    made.batch = llama_batch_ext_init(context);
#endif
    return made;
}

void close_decoder(decoder *d) {
#ifdef HEADER_HAS_llama_process
    if (d->batch) llama_batch_ext_free(d->batch);
#endif
    d->batch = NULL;
}

#ifdef HEADER_HAS_llama_process
static int32_t submit(const decoder *d, llama_token *tokens, size_t count, bool wants_all) {
    llama_pos position = llama_memory_seq_pos_max(llama_get_memory(d->context), 0) + 1;
    llama_batch_ext_clear(d->batch);
    for (size_t i = 0; i < count; i++, position++) {
        int32_t index = llama_batch_ext_add_token(d->batch, 0, tokens[i]);
        if (index < 0 || !llama_batch_ext_set_pos(d->batch, index, &position)) return BAD_BATCH;
        if (wants_all || d->embeds || i + 1 == count)
            llama_batch_ext_set_output_logits(d->batch, index, true);
    }
    return llama_process(d->context, LLAMA_PROCESS_TYPE_DECODE, d->batch);
}
#else
static int32_t submit(const decoder *d, llama_token *tokens, size_t count, bool wants_all) {
    struct llama_batch batch = llama_batch_get_one(tokens, (int32_t)count);
    if (wants_all) batch.logits = memset(allocate(count, 1), 1, count);
    int32_t status = llama_decode(d->context, batch);
    free(batch.logits);
    return status;
}
#endif

bool decode(const decoder *d, llama_token *tokens, size_t count, bool wants_all) {
    int32_t status = submit(d, tokens, count, wants_all);
    if (status == 0) return true;
    char failure[96];
    snprintf(failure, sizeof failure, "llama.cpp's decode returned %d%s", status,
             status == CACHE_IS_FULL ? " (the cache is full)" : "");
    return fail_from_log(failure);
}
