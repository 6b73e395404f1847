/* A model's metadata, and what --override-kv puts in its place. */
#pragma once

#include "log.h"

/* For llama_model_params: ended by an empty key. The caller frees it. */
struct llama_model_kv_override *list_metadata_overrides(void);

/* After loading. llama.cpp passes over an override of the wrong type, and one that it never reads.
 * The first fails, and the second is warned of. */
bool check_metadata_types(void);
void warn_of_unread_metadata(void);

/* A key under the model's architecture, such as "attention.causal". False if it has none. */
bool read_model_key(const struct llama_model *model, const char *name, char *value,
                    size_t capacity);
