/* Loading a model and making its context, as the settings say. */
#pragma once

#include "devices.h"
#include "timeline.h"

typedef struct loaded_model {
    struct llama_model *model;
    struct llama_context *context;
    ggml_threadpool_t threads;
    timeline *watching; /* while it is set, each node is run alone and timed */
    /* The model keeps pointers into these. */
    device_choice choice;
    float *tensor_split;
    struct llama_model_tensor_buft_override *overrides;
    char *override_text;
} loaded_model;

/* `tokens` is how many the context must hold. Call unload() whether or not it succeeds. */
bool load(const char *path, size_t tokens, loaded_model *loaded);
void unload(loaded_model *loaded);

/* A further context, with threads of its own, on the weights of `first`. */
bool load_beside(const loaded_model *first, size_t tokens, loaded_model *loaded);
void unload_context(loaded_model *loaded);

/* Reads the settings back from llama.cpp, and reports them as effective. */
void report_settings(const loaded_model *loaded);

/* A key under the model's architecture, such as "attention.causal". False if it has none. */
bool read_model_key(const struct llama_model *model, const char *name, char *value,
                    size_t capacity);
