#include "answer.h"

#include "tokenize.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TOKEN_BYTES = 256 };

static const struct llama_vocab *vocabulary_of(const workload *work) {
    return llama_model_get_vocab(llama_get_model(work->context));
}

bool answers_as_server(const workload *work) {
    bool embeds = setting_is("embeddings", "true");
    if (llama_vocab_type(vocabulary_of(work)) == LLAMA_VOCAB_TYPE_NONE) return false;
    if (setting_is("answer", "text")) return !embeds;
    return setting_is("answer", "embedding") && embeds &&
           llama_pooling_type(work->context) != LLAMA_POOLING_TYPE_NONE;
}

/* A server is told to go on to the last token, so one that would end the text is never chosen. */
static llama_token choose_likeliest(const workload *work) {
    const struct llama_vocab *vocabulary = vocabulary_of(work);
    const float *logits = llama_get_logits_ith(work->context, -1);
    llama_token best = -1, count = logits ? llama_vocab_n_tokens(vocabulary) : 0;
    for (llama_token token = 0; token < count; token++)
        if ((best < 0 || logits[token] > logits[best]) && !llama_vocab_is_eog(vocabulary, token))
            best = token;
    return best;
}

static bool report_text(const workload *work) {
    char text[ANSWER_TOKENS * MOST_TOKEN_BYTES + 1] = {0};
    size_t length = 0,
           count = work->test.generated < ANSWER_TOKENS ? work->test.generated : ANSWER_TOKENS;
    for (size_t i = 0; i < count; i++) {
        llama_token token = choose_likeliest(work);
        if (token < 0) return fail_from_log("llama.cpp gave no output");
        int32_t added = llama_token_to_piece(vocabulary_of(work), token, text + length,
                                             MOST_TOKEN_BYTES, 0, false);
        if (added > 0) length += (size_t)added;
        if (i + 1 < count && !feed(work, &token, 1)) return false;
    }
    host->output(&(ilap_tensor){"text", ILAP_STRING, 1, {1}, text, strlen(text) + 1});
    return true;
}

/* Of length 1, as servers give it. */
static bool report_embedding(const workload *work) {
    const float *pooled = llama_get_embeddings_seq(work->context, 0);
    if (!pooled) return fail_from_log("llama.cpp gave no output");
    size_t width = output_width(work, true);
    float *values = allocate(width, sizeof *values);
    double squares = 0;
    for (size_t i = 0; i < width; i++) squares += (double)pooled[i] * pooled[i];
    for (size_t i = 0; squares != 0 && i < width; i++)
        values[i] = (float)(pooled[i] / sqrt(squares));
    host->output(&(ilap_tensor){
        "embeddings", ILAP_FLOAT32, 2, {1, (int64_t)width}, values, width * sizeof *values});
    free(values);
    return true;
}

bool report_answer(workload *work) {
    size_t count = work->test.prompt;
    llama_token *own = NULL;
    if (!*setting("has_requests") &&
        !(own = encode_text(vocabulary_of(work), ANSWERED_PROMPT, &count)))
        return false;
    bool embeds = setting_is("embeddings", "true"),
         /* llama.cpp aborts on more of an encoder's tokens than it takes at once. */
        fits = !embeds || count <= llama_n_ubatch(work->context),
         sound =
             !fits || (reset_workload(work) && feed(work, own ? own : work->test.tokens, count) &&
                       (embeds ? report_embedding : report_text)(work));
    free(own);
    return sound;
}
