/* The two files of an adapter's `tokenize`, which docs/reference/targets.md describes. */
#pragma once

#include "kit.h"

/* Gives ids that the caller frees, or NULL after telling the host why. */
typedef int32_t *text_encoder(const void *tokenizer, const char *text, size_t *count);

bool tokenize_file(const char *texts_path, const char *ids_path, text_encoder *encode,
                   const void *tokenizer);
