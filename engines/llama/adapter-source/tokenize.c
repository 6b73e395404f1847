#include "tokenize.h"

#include "metadata.h"
#include "texts.h"

#include <stdlib.h>
#include <string.h>

/* A vocabulary may add a token at each end, and a space before the text. */
enum { ADDED_TOKENS = 8 };

int32_t *encode_text(const void *vocabulary, const char *text, size_t *count) {
    size_t length = strlen(text);
    llama_token *ids = allocate(length + ADDED_TOKENS, sizeof *ids);
    int32_t made = llama_tokenize(vocabulary, text, (int32_t)length, ids,
                                  (int32_t)length + ADDED_TOKENS, true, true);
    *count = (size_t)made;
    if (made >= 0) return ids;
    free(ids);
    fail(NULL, "llama.cpp cannot tokenize a text");
    return NULL;
}

int tokenize_texts(const char *model_path, const char *texts_path, const char *ids_path) {
    struct llama_model_params params = llama_model_default_params();
    params.vocab_only = true;
    struct llama_model_kv_override *overrides = list_metadata_overrides();
    params.kv_overrides = overrides;
    struct llama_model *model = llama_model_load_from_file(model_path, params);
    free(overrides);
    if (!model) return !fail_from_log("llama.cpp cannot load the model");
    const struct llama_vocab *vocabulary = llama_model_get_vocab(model);
    bool sound = llama_vocab_type(vocabulary) == LLAMA_VOCAB_TYPE_NONE
                     ? fail("Name one with --tokenizer.", "the model has no tokenizer")
                     : tokenize_file(texts_path, ids_path, encode_text, vocabulary);
    llama_model_free(model);
    return !sound;
}
