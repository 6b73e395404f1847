/* Loading a model and making its context, as the settings say. */
#pragma once

#include "timeline.h"
#include "weights.h"

typedef struct loaded_model {
    loaded_weights weights; /* a further context has only the model of these */
    struct llama_context *context;
    ggml_threadpool_t threads;
    timeline *watching; /* while it is set, each node is run alone and timed */
} loaded_model;

/* `tokens` is how many the context must hold. Call unload() whether or not it succeeds. */
bool load(const char *path, size_t tokens, loaded_model *loaded);
void unload(loaded_model *loaded);

/* A further context, with threads of its own, on the weights of `first`. */
bool load_beside(const loaded_model *first, size_t tokens, loaded_model *loaded);
void unload_context(loaded_model *loaded);

/* Reads the settings back from llama.cpp, and reports them as effective. */
void report_settings(const loaded_model *loaded);
