#include "texts.h"

#include <stdio.h>
#include <stdlib.h>

/* A failed write shows when the file is closed. */
static bool write_ids(text_encoder *encode, const void *tokenizer, const char *text, FILE *out) {
    size_t count = 0, most = (size_t)setting_number("max_tokens");
    int32_t *ids = encode(tokenizer, text, &count);
    uint32_t kept = (uint32_t)(most && most < count ? most : count),
             header[] = {kept, kept, kept < count};
    if (!ids) return false;
    fwrite(header, sizeof header, 1, out);
    fwrite(ids, sizeof *ids, kept, out);
    free(ids);
    return true;
}

static bool tokenize_all(FILE *in, FILE *out, text_encoder *encode, const void *tokenizer) {
    char *text = NULL, *second = NULL;
    size_t capacity = 0, second_capacity = 0;
    bool sound = true;
    while (sound && getdelim(&text, &capacity, 0, in) > 0 &&
           getdelim(&second, &second_capacity, 0, in) > 0)
        sound = *second ? fail("Choose one field with --field.",
                               "a prompt is one text, and these requests are pairs")
                        : write_ids(encode, tokenizer, text, out);
    free(text);
    free(second);
    return sound;
}

bool tokenize_file(const char *texts_path, const char *ids_path, text_encoder *encode,
                   const void *tokenizer) {
    FILE *in = fopen(texts_path, "rb"), *out = fopen(ids_path, "wb");
    bool sound = in && out ? tokenize_all(in, out, encode, tokenizer)
                           : fail(NULL, "cannot open %s or %s", texts_path, ids_path);
    bool is_written = !out || !ferror(out);
    if (in) fclose(in);
    if (out) is_written &= fclose(out) == 0;
    return is_written ? sound : fail(NULL, "cannot write %s", ids_path);
}
