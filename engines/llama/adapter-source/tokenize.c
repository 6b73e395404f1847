#include "tokenize.h"

#include "log.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A vocabulary may add a token at each end, and a space before the text. */
enum { ADDED_TOKENS = 8 };

static bool write_ids(const struct llama_vocab *vocabulary, const char *text, FILE *out) {
    size_t length = strlen(text), most = (size_t)setting_number("max_tokens");
    llama_token *ids = allocate(length + ADDED_TOKENS, sizeof *ids);
    int32_t count = llama_tokenize(vocabulary, text, (int32_t)length, ids,
                                   (int32_t)length + ADDED_TOKENS, true, true);
    uint32_t kept = (uint32_t)(most && most < (size_t)count ? most : (size_t)count),
             header[] = {kept, kept, kept < (uint32_t)count};
    bool is_written = count >= 0 && fwrite(header, sizeof header, 1, out) &&
                      fwrite(ids, sizeof *ids, kept, out) == kept;
    free(ids);
    return is_written ||
           fail(NULL, "llama.cpp cannot tokenize a text, or its tokens cannot be written");
}

static bool tokenize_all(const struct llama_vocab *vocabulary, FILE *in, FILE *out) {
    char *text = NULL, *second = NULL;
    size_t capacity = 0, second_capacity = 0;
    bool sound = true;
    while (sound && getdelim(&text, &capacity, 0, in) > 0 &&
           getdelim(&second, &second_capacity, 0, in) > 0)
        sound = *second ? fail("Choose one field with --field.",
                               "a prompt is one text, and these requests are pairs")
                        : write_ids(vocabulary, text, out);
    free(text);
    free(second);
    return sound;
}

int tokenize_texts(const char *model_path, const char *texts_path, const char *ids_path) {
    struct llama_model_params params = llama_model_default_params();
    params.vocab_only = true;
    struct llama_model *model = llama_model_load_from_file(model_path, params);
    if (!model) return !fail_from_log("llama.cpp cannot load the model");
    const struct llama_vocab *vocabulary = llama_model_get_vocab(model);
    FILE *in = fopen(texts_path, "rb"), *out = fopen(ids_path, "wb");
    bool sound = llama_vocab_type(vocabulary) == LLAMA_VOCAB_TYPE_NONE
                     ? fail("Name one with --tokenizer.", "the model has no tokenizer")
                 : in && out ? tokenize_all(vocabulary, in, out)
                             : fail(NULL, "cannot open %s or %s", texts_path, ids_path);
    if (in) fclose(in);
    if (out && fclose(out) != 0) sound = fail(NULL, "cannot write %s", ids_path);
    llama_model_free(model);
    return !sound;
}
