/* The folder's own tokenizer. */
#pragma once

#include "library.h"

/* Sets `*token` to the one that the tokenizer starts every text with, if there is one. */
void oga_find_first_token(const OgaModel *model, int32_t *token);

int oga_tokenize_texts(const char *model_path, const char *texts_path, const char *ids_path);
