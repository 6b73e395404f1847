/* Texts as token ids, by the model's own vocabulary. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The caller frees them. NULL, with the host told why, on failure. */
int32_t *encode_text(const void *vocabulary, const char *text, size_t *count);

/* As adapter.h's `tokenize`. */
int tokenize_texts(const char *model_path, const char *texts_path, const char *ids_path);
