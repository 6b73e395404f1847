/* Loading a model's weights, onto the devices and in the way that the settings say. */
#pragma once

#include "devices.h"

typedef struct loaded_weights {
    struct llama_model *model;
    /* The model keeps pointers into these. */
    device_choice choice;
    float *tensor_split;
    struct llama_model_tensor_buft_override *overrides;
    char *override_text;
    struct llama_model_kv_override *metadata;
} loaded_weights;

/* Call unload_weights() whether or not it succeeds. */
bool load_weights(const char *path, loaded_weights *loaded);
void unload_weights(loaded_weights *loaded);
