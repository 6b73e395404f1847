#include "workload.h"
#include "metadata.h"

#include <stdlib.h>
#include <string.h>

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static bool attends_both_ways(struct llama_context *context) {
    char value[16];
    return !llama_get_memory(context) ||
           (read_model_key(llama_get_model(context), "attention.causal", value, sizeof value) &&
            strcmp(value, "false") == 0);
}

bool prepare_workload(workload *work, struct llama_context *context) {
    const struct llama_vocab *vocabulary = llama_model_get_vocab(llama_get_model(context));
    int32_t size = llama_vocab_n_tokens(vocabulary), first = llama_vocab_bos(vocabulary);
    work->context = context;
    work->decoder = open_decoder(context);
    if (size <= 0)
        return fail("A model with no vocabulary needs its vocab_size key.",
                    "the model has no tokens to feed it");
    /* An encoder has no cache, and takes its whole input in one piece. */
    if (!llama_get_memory(context) && (work->test.depth || work->test.generated))
        return fail("Give it a prompt alone, as in -p 32 -n 0.",
                    "this model is an encoder, so it generates no tokens");
    if (attends_both_ways(context) &&
        (work->test.prompt > llama_n_ubatch(context) || work->test.depth > llama_n_ubatch(context)))
        return fail("Raise -ub and -b, or lower -p.",
                    "an encoder takes all %zu tokens at once, and -ub is %u",
                    work->test.prompt > work->test.depth ? work->test.prompt : work->test.depth,
                    llama_n_ubatch(context));

    draw_tokens(&work->test, (size_t)size);
    if (first >= 0 && first < size && llama_vocab_get_add_bos(vocabulary))
        work->test.tokens[0] = first;
    return true;
}

void free_workload(workload *work) {
    close_decoder(&work->decoder);
    free(work->test.tokens);
}

/* llama.cpp aborts on more than a batch. */
bool feed(const workload *work, llama_token *tokens, size_t count) {
    size_t batch = llama_n_batch(work->context);
    host->begin_phase("submit");
    for (size_t done = 0; done < count; done += batch)
        if (!decode(&work->decoder, tokens + done, smaller(batch, count - done), false))
            return false;
    host->end_phase("submit");
    host->begin_phase("wait");
    llama_synchronize(work->context);
    host->end_phase("wait");
    return true;
}

static void clear_cache(workload *work) {
    if (llama_get_memory(work->context)) llama_memory_clear(llama_get_memory(work->context), false);
    work->depth_is_cached = false;
}

/* A recurrent or sliding cache cannot go back, and is filled again. */
bool reset_workload(workload *work) {
    llama_memory_t cache = llama_get_memory(work->context);
    if (work->depth_is_cached && llama_memory_seq_rm(cache, 0, (llama_pos)work->test.depth, -1) &&
        llama_memory_seq_pos_min(cache, 0) == 0 &&
        llama_memory_seq_pos_max(cache, 0) == (llama_pos)work->test.depth - 1)
        return true;
    clear_cache(work);
    work->depth_is_cached = work->test.depth && feed(work, work->test.tokens, work->test.depth);
    return !work->test.depth || work->depth_is_cached;
}

bool run_workload(const workload *work) {
    llama_token *prompt = work->test.tokens + work->test.depth;
    if (work->test.prompt) {
        host->begin_phase("prompt");
        if (!feed(work, prompt, work->test.prompt)) return false;
        host->end_phase("prompt");
        host->token();
    }
    if (!work->test.generated) return true;
    host->begin_phase("generate");
    for (size_t i = 0; i < work->test.generated; i++) {
        if (!feed(work, prompt + work->test.prompt + i, 1)) return false;
        host->token();
    }
    host->end_phase("generate");
    return true;
}

static const float *output_row(const workload *work, bool embeds, size_t index) {
    if (!embeds) return llama_get_logits_ith(work->context, (int32_t)index);
    if (llama_pooling_type(work->context) == LLAMA_POOLING_TYPE_NONE)
        return llama_get_embeddings_ith(work->context, (int32_t)index);
    return llama_get_embeddings_seq(work->context, 0);
}

size_t output_width(const workload *work, bool embeds) {
    const struct llama_model *model = llama_get_model(work->context);
    if (!embeds) return (size_t)llama_vocab_n_tokens(llama_model_get_vocab(model));
    if (llama_pooling_type(work->context) == LLAMA_POOLING_TYPE_RANK)
        return llama_model_n_cls_out(model);
#ifdef HEADER_HAS_llama_model_n_embd_out
    return (size_t)llama_model_n_embd_out(model);
#else
    return (size_t)llama_model_n_embd(model);
#endif
}

/* In a batch for a prompt and singly for generation, so that it runs the kernels that were timed.
 */
bool report_outputs(workload *work) {
    bool embeds = setting_is("embeddings", "true");
    if (!embeds && !llama_get_memory(work->context)) return true;
    size_t rows =
        smaller(count_checked_tokens(&work->test), llama_n_ctx(work->context) - work->test.depth);
    size_t step = work->test.prompt ? smaller(rows, llama_n_ubatch(work->context)) : 1,
           width = output_width(work, embeds);
    float *values = allocate(rows * width, sizeof *values);
    bool sound = reset_workload(work);
    for (size_t row = 0; sound && row < rows; row++) {
        sound = row % step || decode(&work->decoder, work->test.tokens + work->test.depth + row,
                                     smaller(step, rows - row), true);
        const float *output = sound ? output_row(work, embeds, row % step) : NULL;
        if (output) memcpy(values + row * width, output, width * sizeof *values);
        if (sound && !output) sound = fail_from_log("llama.cpp gave no output");
    }
    if (sound)
        host->output(&(ilap_tensor){embeds ? "embeddings" : "logits",
                                    ILAP_FLOAT32,
                                    2,
                                    {(int64_t)rows, (int64_t)width},
                                    values,
                                    rows * width * sizeof *values});
    free(values);
    return sound;
}
