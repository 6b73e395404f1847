/* The token ids of a set's texts, which are made once and kept in a file. docs/reference/targets.md
 * describes the files that a tokenizer reads and writes. */
#pragma once

#include "core/tensor/tensor.h"
#include "plan/variant.h"
#include "requests/set.h"

typedef struct ilap_token_store {
    const char *tokenizer; /* as it is shown */
    const char *path;
    size_t *offsets; /* for each request */
    int64_t pad_id;
    size_t cut, longest; /* requests that lost tokens; and the most that any has */
} ilap_token_store;

/* Has a variant's own adapter tokenize. */
typedef bool ilap_engine_tokenizer(ilap_arena *arena, const ilap_variant *variant,
                                   const char *texts, const char *ids, ilap_error *error);

/* The tokenizer.json that --tokenizer names, or else the one beside the model. `*path` is NULL if
 * the model has none. */
bool ilap_find_tokenizer(ilap_arena *arena, const ilap_variant *variant, const char **path,
                         ilap_error *error);

/* With that file, or with `engine` if it is NULL. `fields` are one or two. NULL on failure. */
ilap_token_store *ilap_tokenize(ilap_arena *arena, const ilap_request_set *set,
                                const ilap_strings *fields, const ilap_variant *variant,
                                const char *tokenizer, ilap_engine_tokenizer *engine,
                                ilap_error *error);

/* One request's ids as int32[count], and how many are of its first text. */
bool ilap_read_tokens(ilap_arena *arena, const ilap_token_store *store, size_t index,
                      ilap_tensor *ids, size_t *first_count, ilap_error *error);
