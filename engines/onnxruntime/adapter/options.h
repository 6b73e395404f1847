/* A list of KEY=VALUE options, in the form that ONNX Runtime takes them. */
#pragma once

#include "library.h"

typedef struct ort_options {
    size_t count;
    char **keys, **values;
} ort_options;

/* From a repeated setting such as "provider_option". */
ort_options ort_read_options(const char *name);
/* NULL if the key is absent. */
const char *ort_option(const ort_options *options, const char *key);
void ort_set_option(ort_options *options, const char *key, const char *value);
void ort_remove_option(ort_options *options, const char *key);
/* Leaves what the user typed as it is. */
void ort_default_option(ort_options *options, const char *key, const char *value);
/* Whether a value turns a switch on. NULL does not. */
bool ort_means_on(const char *value);
void ort_free_options(ort_options *options);

#define ORT_OPTION_ARGUMENTS(options)                                                              \
    (const char *const *)(options)->keys, (const char *const *)(options)->values, (options)->count
