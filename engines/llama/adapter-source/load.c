#include "load.h"

#include "load_mode.h"
#include "metadata.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MISMATCH_HINT                                                                              \
    "Its headers and its library are from different builds. Rebuild or reinstall it."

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
    char typed[64];
    snprintf(typed, sizeof typed, "%s %s", flag, setting(name));
    return lacks(typed);
}

static bool set_flash_attention(struct llama_context_params *params) {
#ifdef HEADER_HAS_flash_attn_type
    params->flash_attn_type = setting_is("flash_attn", "auto")   ? LLAMA_FLASH_ATTN_TYPE_AUTO
                              : setting_is("flash_attn", "true") ? LLAMA_FLASH_ATTN_TYPE_ENABLED
                                                                 : LLAMA_FLASH_ATTN_TYPE_DISABLED;
    return true;
#else
    params->flash_attn = setting_is("flash_attn", "true");
    /* Such a build cannot tell whether a device has it, so there the default is off. */
    return !setting_is("flash_attn", "auto") || !was_given("flash_attn") || lacks("-fa auto");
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
        !set_cache_type(loaded->weights.model, "cache_type_k", "-ctk", &params.type_k) ||
        !set_cache_type(loaded->weights.model, "cache_type_v", "-ctv", &params.type_v))
        return false;
    struct llama_context *context = loaded->context =
        llama_init_from_model(loaded->weights.model, params);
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
    return load_weights(path, &loaded->weights) && make_context(tokens, loaded) &&
           attach_threads(loaded);
}

bool load_beside(const loaded_model *first, size_t tokens, loaded_model *loaded) {
    loaded->weights.model = first->weights.model;
    return make_context(tokens, loaded) && attach_threads(loaded);
}

void unload_context(loaded_model *loaded) {
    if (loaded->context) llama_free(loaded->context);
    end_threads(loaded->threads);
}

void unload(loaded_model *loaded) {
    unload_context(loaded);
    unload_weights(&loaded->weights);
}

void report_settings(const loaded_model *loaded) {
    char description[256] = "";
    llama_model_desc(loaded->weights.model, description, sizeof description);
    host->note("model", description);
    report_number("threads", llama_n_threads(loaded->context));
    report_number("ctx_size", llama_n_ctx(loaded->context));
    report_number("batch_size", llama_n_batch(loaded->context));
    report_number("ubatch_size", llama_n_ubatch(loaded->context));
    if (was_given("ubatch_size") && setting_number("ubatch_size") > setting_number("batch_size"))
        host->warn("clamped",
                   "-ub is larger than -b, so llama.cpp lowered it to that. Raise -b too.");
    if (findings.flash_attention) host->effective("flash_attn", findings.flash_attention);
    report_load_mode();
    warn_of_unread_metadata();
}
