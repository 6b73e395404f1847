#include "tokenize.h"

#include "load.h"
#include "texts.h"

#include <stdlib.h>
#include <string.h>

static int32_t *encode(const void *tokenizer, const char *text, size_t *count) {
    const char *failure = "GenAI cannot tokenize a text";
    OgaSequences *sequences = NULL;
    int32_t *ids = NULL;
    if (oga_check(oga.OgaCreateSequences(&sequences), failure) &&
        oga_check(oga.OgaTokenizerEncode(tokenizer, text, sequences), failure)) {
        *count = oga.OgaSequencesGetSequenceCount(sequences, 0);
        ids = allocate(*count, sizeof *ids);
        if (*count)
            memcpy(ids, oga.OgaSequencesGetSequenceData(sequences, 0), *count * sizeof *ids);
    }
    if (sequences) oga.OgaDestroySequences(sequences);
    return ids;
}

void oga_find_first_token(const OgaModel *model, int32_t *token) {
    OgaTokenizer *tokenizer;
    if (!oga_try(oga.OgaCreateTokenizer(model, &tokenizer))) return;
    size_t count = 0, other_count = 0;
    int32_t *one = encode(tokenizer, "a", &count), *other = encode(tokenizer, "the", &other_count);
    if (one && other && count > 1 && other_count > 1 && *one == *other) *token = *one;
    free(one);
    free(other);
    oga.OgaDestroyTokenizer(tokenizer);
}

int oga_tokenize_texts(const char *model_path, const char *texts_path, const char *ids_path) {
    OgaModel *model = NULL;
    OgaTokenizer *tokenizer = NULL;
    bool is_done = oga_load_model(model_path, &model, &(bool){false}) &&
                   (oga_check(oga.OgaCreateTokenizer(model, &tokenizer), "") ||
                    fail("Name one with --tokenizer.", "GenAI cannot load the folder's tokenizer%s",
                         oga.last_failure)) &&
                   tokenize_file(texts_path, ids_path, encode, tokenizer);
    if (tokenizer) oga.OgaDestroyTokenizer(tokenizer);
    if (model) oga.OgaDestroyModel(model);
    oga.OgaShutdown();
    return !is_done;
}
