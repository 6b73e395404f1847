#include "load.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MISMATCH_HINT                                                                              \
    "Its headers and its library are from different builds. Rebuild or reinstall it."

static bool lacks(const char *flag) {
    return fail("Name another build with --runtime.", "this llama.cpp has no %s", flag);
}

static bool set_split(loaded_model *loaded, struct llama_model_params *params) {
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
        /* A driver may have adopted the user's locale, and its decimal comma. */
        locale_t plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0), theirs = uselocale(plain);
        float share = strtof(at, &end);
        uselocale(theirs);
        if (plain) freelocale(plain);
        if (end == at || !(share >= 0) || (*end && !strchr("/;", *end)) || i == llama_max_devices())
            return fail(NULL, "-ts takes up to %zu shares such as 3/1, not '%s'",
                        llama_max_devices(), setting("tensor_split"));
        loaded->tensor_split[i] = share;
        at = end + (*end != '\0');
    }
    return true;
}

/* -ncmoe is one more override, of the experts in the first layers. */
static bool set_overrides(loaded_model *loaded, struct llama_model_params *params) {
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

static bool load_weights(const char *path, loaded_model *loaded) {
    struct llama_model_params params = llama_model_default_params();
    bool mmap = setting_is("mmap", "true"), mlock = setting_is("mlock", "true");
    long layers = setting_number("n_gpu_layers");
    if (mlock && !llama_supports_mlock()) return lacks("--mlock");
    if (!choose_devices(&loaded->choice) || !set_split(loaded, &params) ||
        !set_overrides(loaded, &params))
        return false;
    if (!loaded->choice.is_automatic) params.devices = loaded->choice.devices;
    /* Older builds take a negative count for none, and the main GPU of an empty list for an error.
     */
    params.n_gpu_layers = layers < 0 ? 9999 : (int32_t)layers;
    if (!loaded->choice.is_automatic && !loaded->choice.devices[0])
        params.split_mode = LLAMA_SPLIT_MODE_LAYER;
#ifdef HEADER_HAS_LLAMA_LOAD_MODE_MMAP_MLOCK
    params.load_mode = mmap ? (mlock ? LLAMA_LOAD_MODE_MMAP_MLOCK : LLAMA_LOAD_MODE_MMAP)
                            : (mlock ? LLAMA_LOAD_MODE_MLOCK : LLAMA_LOAD_MODE_NONE);
#elif defined(HEADER_HAS_LLAMA_LOAD_MODE_MMAP)
    params.load_mode = mlock  ? LLAMA_LOAD_MODE_MLOCK
                       : mmap ? LLAMA_LOAD_MODE_MMAP
                              : LLAMA_LOAD_MODE_NONE;
#else
    params.use_mmap = mmap;
    params.use_mlock = mlock;
#endif
    loaded->model = llama_model_load_from_file(path, params);
    if (!loaded->model) return fail_from_log("llama.cpp cannot load the model");
    if (llama_model_has_encoder(loaded->model) && llama_model_has_decoder(loaded->model))
        return fail(NULL,
                    "this is an encoder-decoder model, which has no test such as pp512 or tg128");
    return true;
}

bool read_model_key(const struct llama_model *model, const char *name, char *value,
                    size_t capacity) {
    char architecture[64] = "", key[128];
    llama_model_meta_val_str(model, "general.architecture", architecture, sizeof architecture);
    snprintf(key, sizeof key, "%s.%s", architecture, name);
    return llama_model_meta_val_str(model, key, value, capacity) > 0;
}

static long head_size(const struct llama_model *model) {
    char value[32];
    if (read_model_key(model, "attention.key_length", value, sizeof value))
        return strtol(value, NULL, 10);
    return llama_model_n_head(model) > 0 ? llama_model_n_embd(model) / llama_model_n_head(model)
                                         : 0;
}

static bool set_cache_type(const struct llama_model *model, const char *name, const char *flag,
                           enum ggml_type *type) {
    for (*type = GGML_TYPE_F32; *type < GGML_TYPE_COUNT; ++*type) {
        if (!ggml_type_name(*type) || strcasecmp(ggml_type_name(*type), setting(name)) != 0)
            continue;
        /* Some builds abort on this. */
        return head_size(model) % ggml_blck_size(*type) == 0 ||
               fail(NULL,
                    "%s %s packs %ld values to a block, which does not divide this model's head "
                    "size of %ld",
                    flag, setting(name), (long)ggml_blck_size(*type), head_size(model));
    }
    return lacks(flag);
}

static bool set_flash_attention(struct llama_context_params *params) {
#ifdef HEADER_HAS_flash_attn_type
    params->flash_attn_type = setting_is("flash_attn", "auto")   ? LLAMA_FLASH_ATTN_TYPE_AUTO
                              : setting_is("flash_attn", "true") ? LLAMA_FLASH_ATTN_TYPE_ENABLED
                                                                 : LLAMA_FLASH_ATTN_TYPE_DISABLED;
    return true;
#else
    params->flash_attn = setting_is("flash_attn", "true");
    return !setting_is("flash_attn", "auto") || lacks("-fa auto");
#endif
}

/* The scheduler asks before each node whether to stop after it, and then says that it has. */
static bool watch_node(struct ggml_tensor *node, bool asks, void *context) {
    timeline *line = *(timeline **)context;
    /* A view computes nothing, and stopping for it would time only the stop. */
    bool is_view = node->op == GGML_OP_NONE || node->op == GGML_OP_VIEW ||
                   node->op == GGML_OP_RESHAPE || node->op == GGML_OP_PERMUTE ||
                   node->op == GGML_OP_TRANSPOSE;
    if (line && asks) start_node(line);
    if (line && !asks) end_node(line, node);
    return !asks || (line && !is_view);
}

static bool make_context(size_t tokens, loaded_model *loaded) {
    struct llama_context_params params = llama_context_default_params();
    if (params.type_k != GGML_TYPE_F16 || params.type_v != GGML_TYPE_F16 || params.n_seq_max != 1)
        return fail(MISMATCH_HINT, "llama.cpp's default settings read as nonsense");
    size_t asked = (size_t)setting_number("ctx_size");
    params.n_ctx = (uint32_t)(asked > tokens ? asked : tokens);
    params.n_batch = (uint32_t)setting_number("batch_size");
    params.n_ubatch = (uint32_t)setting_number("ubatch_size");
    params.n_threads = params.n_threads_batch = (int32_t)setting_number("threads");
    params.embeddings = setting_is("embeddings", "true");
    params.offload_kqv = !setting_is("no_kv_offload", "true");
    params.op_offload = !setting_is("no_op_offload", "true");
    params.swa_full = false;
    params.cb_eval = host->folder() ? watch_node : NULL;
    params.cb_eval_user_data = (void *)&loaded->watching;
    if (!set_flash_attention(&params) ||
        !set_cache_type(loaded->model, "cache_type_k", "-ctk", &params.type_k) ||
        !set_cache_type(loaded->model, "cache_type_v", "-ctv", &params.type_v))
        return false;
    struct llama_context *context = loaded->context = llama_init_from_model(loaded->model, params);
    if (!context) return fail_from_log("llama.cpp cannot make a context");
    if (llama_n_threads(context) != params.n_threads ||
        llama_n_threads_batch(context) != params.n_threads || llama_n_ctx(context) < params.n_ctx)
        return fail(MISMATCH_HINT,
                    "llama.cpp took %d threads and a context of %u, when given %d and %u",
                    llama_n_threads(context), llama_n_ctx(context), params.n_threads, params.n_ctx);
    return true;
}

static bool attach_threads(loaded_model *loaded) {
    loaded->threads = start_threads();
    if (!loaded->threads) return fail_from_log("ggml cannot start its threads");
    llama_attach_threadpool(loaded->context, loaded->threads, NULL);
    return true;
}

bool load(const char *path, size_t tokens, loaded_model *loaded) {
    return load_weights(path, loaded) && make_context(tokens, loaded) && attach_threads(loaded);
}

bool load_beside(const loaded_model *first, size_t tokens, loaded_model *loaded) {
    loaded->model = first->model;
    return make_context(tokens, loaded) && attach_threads(loaded);
}

void unload_context(loaded_model *loaded) {
    if (loaded->context) llama_free(loaded->context);
    end_threads(loaded->threads);
}

void unload(loaded_model *loaded) {
    unload_context(loaded);
    if (loaded->model) llama_model_free(loaded->model);
    free(loaded->tensor_split);
    free(loaded->overrides);
    free(loaded->override_text);
}

void report_settings(const loaded_model *loaded) {
    char description[256] = "";
    llama_model_desc(loaded->model, description, sizeof description);
    host->note("model", description);
    report_number("threads", llama_n_threads(loaded->context));
    report_number("ctx_size", llama_n_ctx(loaded->context));
    report_number("batch_size", llama_n_batch(loaded->context));
    report_number("ubatch_size", llama_n_ubatch(loaded->context));
    if (was_given("ubatch_size") && setting_number("ubatch_size") > setting_number("batch_size"))
        host->warn("clamped",
                   "-ub is larger than -b, so llama.cpp lowered it to that. Raise -b too.");
    if (findings.flash_attention) host->effective("flash_attn", findings.flash_attention);
    if (!llama_supports_mmap()) host->effective("mmap", "false");
    if (!findings.lock_failed) return;
    host->effective("mlock", "false");
    host->warn("mlock_failed", "the system refused --mlock, so the weights may be paged out. Raise "
                               "the limit with 'ulimit -l'.");
}
