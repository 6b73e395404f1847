#include "weights.h"

#include "load_mode.h"
#include "metadata.h"
#include "native.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool set_split(loaded_weights *loaded, struct llama_model_params *params) {
    params->split_mode = setting_is("split_mode", "none")  ? LLAMA_SPLIT_MODE_NONE
                         : setting_is("split_mode", "row") ? LLAMA_SPLIT_MODE_ROW
                                                           : LLAMA_SPLIT_MODE_LAYER;
    if (setting_is("split_mode", "tensor")) {
#ifdef HEADER_HAS_LLAMA_SPLIT_MODE_TENSOR
        params->split_mode = LLAMA_SPLIT_MODE_TENSOR;
#else
        return lacks("-sm tensor");
#endif
    }
    params->main_gpu = (int32_t)setting_number("main_gpu");
    params->tensor_split = loaded->tensor_split = allocate(llama_max_devices(), sizeof(float));
    const char *at = setting("tensor_split");
    for (size_t i = 0; *at; i++) {
        char *end;
        float share = (float)ilap_read_plain_real(at, &end);
        if (end == at || !(share >= 0) || (*end && !strchr("/;", *end)) || i == llama_max_devices())
            return fail(NULL, "-ts takes up to %zu shares such as 3/1, not '%s'",
                        llama_max_devices(), setting("tensor_split"));
        loaded->tensor_split[i] = share;
        at = end + (*end != '\0');
    }
    return true;
}

/* -ncmoe is one more override, of the experts in the first layers. */
static bool set_overrides(loaded_weights *loaded, struct llama_model_params *params) {
    size_t layers = (size_t)setting_number("n_cpu_moe"),
           capacity = strlen(setting("override_tensor")) + 8 * layers + 128;
    char *text = loaded->override_text = allocate(capacity, 1);
    if (!setting_is("override_tensor", "none"))
        list_add(text, capacity, "", setting("override_tensor"));
    for (size_t layer = 0; layer < layers; layer++) {
        char part[40];
        snprintf(part, sizeof part, layer ? "|%zu" : ";blk\\.(%zu", layer);
        list_add(text, capacity, "", part);
    }
    if (layers) list_add(text, capacity, "", ")\\.ffn_(up|down|gate|gate_up)_(ch|)exps=CPU");

    struct llama_model_tensor_buft_override *next = loaded->overrides =
        allocate(strlen(text) + 1, sizeof *next);
    for (char *rest, *entry = strtok_r(text, ";", &rest); entry;
         entry = strtok_r(NULL, ";", &rest), next++) {
        char *equals = strrchr(entry, '=');
        if (!equals) return fail(NULL, "-ot takes PATTERN=BUFFER, not '%s'", entry);
        *equals = '\0';
        *next = (struct llama_model_tensor_buft_override){entry, find_buffer_type(equals + 1)};
        if (!next->buft) return false;
    }
    if (next > loaded->overrides) params->tensor_buft_overrides = loaded->overrides;
    return true;
}

static bool set_buffer_kinds(struct llama_model_params *params) {
    (void)params;
#ifdef HEADER_HAS_use_extra_bufts
    params->use_extra_bufts = setting_is("repack", "true");
#else
    if (!setting_is("repack", "true")) return lacks("--repack 0");
#endif
#ifdef HEADER_HAS_no_host
    params->no_host = setting_is("no_host", "true");
#else
    if (setting_is("no_host", "true")) return lacks("--no-host");
#endif
    return true;
}

bool load_weights(const char *path, loaded_weights *loaded) {
    struct llama_model_params params = llama_model_default_params();
    long layers = setting_number("n_gpu_layers");
    if (!choose_devices(&loaded->choice) || !set_split(loaded, &params) ||
        !set_overrides(loaded, &params) || !set_load_mode(&params) || !set_buffer_kinds(&params))
        return false;
    if (!loaded->choice.is_automatic) params.devices = loaded->choice.devices;
    /* Older builds take a negative count for none, and the main GPU of an empty list for an error.
     */
    params.n_gpu_layers = layers < 0 ? 9999 : (int32_t)layers;
    if (!loaded->choice.is_automatic && !loaded->choice.devices[0])
        params.split_mode = LLAMA_SPLIT_MODE_LAYER;
    params.kv_overrides = loaded->metadata = list_metadata_overrides();
    loaded->model = llama_model_load_from_file(path, params);
    if (!check_metadata_types()) return false;
    if (!loaded->model) return fail_from_log("llama.cpp cannot load the model");
    if (llama_model_has_encoder(loaded->model) && llama_model_has_decoder(loaded->model))
        return fail(NULL,
                    "this is an encoder-decoder model, which has no test such as pp512 or tg128");
    return true;
}

void unload_weights(loaded_weights *loaded) {
    if (loaded->model) llama_model_free(loaded->model);
    free(loaded->tensor_split);
    free(loaded->overrides);
    free(loaded->override_text);
    free(loaded->metadata);
}
