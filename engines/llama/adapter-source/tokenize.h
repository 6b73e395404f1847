/* Texts as token ids, by the model's own vocabulary. */
#pragma once

/* As adapter.h's `tokenize`. */
int tokenize_texts(const char *model_path, const char *texts_path, const char *ids_path);
