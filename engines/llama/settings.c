#include "engines/llama/settings.h"

#include <string.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "plan/variant.h"

#define LLAMA .traits = ILAP_PER_VARIANT | ILAP_SWEEPS, .engine = &ilap_llama
#define SWITCH .type = ILAP_VALUE_BOOL
#define CACHE_TYPES                                                                                \
    .type = ILAP_VALUE_CHOICE, .choices = "f32|f16|bf16|f8_e4m3|q8_0|q4_0|q4_1|q5_0|q5_1|iq4_nl"

const ilap_setting ilap_batch_size_setting =
    ILAP_SETTING("batch_size", "N", "the most tokens in one decode", .alias = "b",
                 .default_text = "2048", ILAP_COUNT_FROM(1), LLAMA);
const ilap_setting ilap_embeddings_setting =
    ILAP_SETTING("embeddings", "0|1", "compute embeddings, as an encoder does unless told not to",
                 .alias = "embd", .default_text = "0", SWITCH, LLAMA);

static const ilap_setting load_mode_setting = ILAP_SETTING(
    "load_mode", "MODE", "how the file is read", .alias = "lm", .default_text = "auto",
    .type = ILAP_VALUE_CHOICE, .choices = "auto|none|mmap|mlock|mmap+mlock|dio", LLAMA);
static const ilap_setting mmap_setting =
    ILAP_SETTING("mmap", "0|1", "map the file instead of reading it, in place of -lm",
                 .alias = "mmp", .default_text = "1", SWITCH, LLAMA);
static const ilap_setting mlock_setting =
    ILAP_SETTING("mlock", "0|1", "lock the weights in memory, in place of -lm", .default_text = "0",
                 SWITCH, LLAMA);

bool ilap_check_llama_load_modes(ilap_arena *arena, const ilap_plan *plan, ilap_error *error) {
    (void)arena;
    ILAP_EACH (variant, &plan->variants) {
        const ilap_assignment *mode = ilap_lookup(&variant->settings, &load_mode_setting);
        if (variant->backend.engine != &ilap_llama || ilap_equal(mode->text, "auto")) continue;
        ILAP_EACH (given, &variant->settings) {
            if ((given->setting != &mmap_setting && given->setting != &mlock_setting) ||
                given->source == ILAP_FROM_DEFAULT)
                continue;
            ilap_error_set(error, "%s and %s both say how the file is read", mode->origin,
                           given->origin);
            return ILAP_HINT(error, "Give -lm alone: none, mmap, mlock, mmap+mlock or dio.");
        }
    }
    return true;
}

/* llama-bench's further words. */
static const char *respell_flash_attention(const char *typed) {
    return ilap_equal(typed, "enabled")    ? "true"
           : ilap_equal(typed, "disabled") ? "false"
           : ilap_equal(typed, "-1")       ? "auto"
                                           : typed;
}

static bool check_override(ilap_arena *arena, const char *key, const char *text,
                           ilap_error *error) {
    enum { MOST_BYTES = 127 }; /* llama.cpp's own limit, for a key and for a text */
    const char *colon = strchr(text, ':'), *value = colon ? colon + 1 : "",
               *type = colon ? ilap_strndup(arena, text, (size_t)(colon - text)) : "",
               *comma = strchr(value, ',');
    if (strlen(key) > MOST_BYTES || strlen(value) > MOST_BYTES)
        return ILAP_FAIL(error, "a key or a value has at most %d bytes", MOST_BYTES);
    /* llama-server takes several between commas, which here would become one text. */
    if (comma && strchr(comma, '=')) return ILAP_FAIL(error, "'%s' holds a further key", text);
    if (ilap_equal(type, "str")) return true;
    if (ilap_equal(type, "bool"))
        return ilap_equal(value, "true") || ilap_equal(value, "false") ||
               ILAP_FAIL(error, "'%s' is neither true nor false", value);
    /* The adapter reads only plain decimal numbers. */
    bool is_plain =
        !value[strspn(value, ilap_equal(type, "int") ? "+-0123456789" : "+-0123456789.eE")];
    if (ilap_equal(type, "int") && is_plain) return ilap_parse_integer(value, &(int64_t){0}, error);
    if (ilap_equal(type, "float") && is_plain) return ilap_parse_real(value, &(double){0}, error);
    return ILAP_FAIL(error, "'%s' is not such as int:4, float:0.5, bool:true or str:TEXT", text);
}

static const ilap_setting *const llama_settings_list[] = {
    &ilap_batch_size_setting,
    ILAP_LISTED("ubatch_size", "N", "the most tokens in one graph", .alias = "ub",
                .default_text = "512", ILAP_COUNT_FROM(1), LLAMA),
    ILAP_LISTED("n_gpu_layers", "N", "layers on the GPU, or -1 for all; giving it asks for a GPU",
                .alias = "ngl", .default_text = "-1", ILAP_COUNT_FROM(-1), LLAMA),
    ILAP_LISTED("flash_attn", "0|1|auto", "flash attention", .alias = "fa", .default_text = "auto",
                .type = ILAP_VALUE_BOOL, .choices = "auto", .respell = respell_flash_attention,
                LLAMA),
    ILAP_LISTED("cache_type_k", "TYPE", "the cached keys' type", .alias = "ctk",
                .default_text = "f16", CACHE_TYPES, LLAMA),
    ILAP_LISTED("cache_type_v", "TYPE", "the cached values' type", .alias = "ctv",
                .default_text = "f16", CACHE_TYPES, LLAMA),
    &ilap_embeddings_setting,
    ILAP_LISTED("split_mode", "MODE", "how GPUs share the model", .alias = "sm",
                .default_text = "layer", .type = ILAP_VALUE_CHOICE,
                .choices = "none|layer|row|tensor", LLAMA),
    ILAP_LISTED("main_gpu", "N", "the GPU to use when the model is not split", .alias = "mg",
                .default_text = "0", ILAP_COUNT_FROM(0), LLAMA),
    ILAP_LISTED("tensor_split", "3/1", "each GPU's share", .alias = "ts", LLAMA),
    ILAP_LISTED("override_tensor", "PATTERN=BUFFER;...",
                "where to put the tensors whose names match", .alias = "ot", LLAMA),
    ILAP_LISTED("n_cpu_moe", "N", "layers whose experts stay on the CPU", .alias = "ncmoe",
                .default_text = "0", ILAP_BETWEEN(ILAP_VALUE_INTEGER, 0, 1000), LLAMA),
    ILAP_LISTED("no_kv_offload", "0|1", "keep the cache on the CPU", .alias = "nkvo",
                .default_text = "0", SWITCH, LLAMA),
    ILAP_LISTED("no_op_offload", "0|1", "send no work on the CPU's tensors to a GPU",
                .alias = "nopo", .default_text = "0", SWITCH, LLAMA),
    ILAP_LISTED("no_host", "0|1", "keep the CPU's weights out of a GPU's pinned memory",
                .default_text = "0", SWITCH, LLAMA),
    ILAP_LISTED("repack", "0|1", "rearrange the weights for the CPU's fastest kernels",
                .default_text = "1", SWITCH, LLAMA),
    &load_mode_setting,
    &mmap_setting,
    &mlock_setting,
    ILAP_LISTED("lazy_mode", "MODE", "read the largest tables only on demand", .alias = "lzm",
                .default_text = "auto", .type = ILAP_VALUE_CHOICE, .choices = "on|auto|off", LLAMA),
    ILAP_LISTED("override_kv", "KEY=TYPE:VALUE", "replace a value of the model's metadata",
                .check = check_override, .traits = ILAP_PER_VARIANT | ILAP_KEYED,
                .engine = &ilap_llama),
    ILAP_LISTED("poll", "N", "how long idle threads spin, from 0 to 100", .default_text = "50",
                ILAP_BETWEEN(ILAP_VALUE_INTEGER, 0, 100), LLAMA),
    ILAP_LISTED("numa", "MODE", "how threads are placed on NUMA nodes", .type = ILAP_VALUE_CHOICE,
                .choices = "distribute|isolate|numactl", LLAMA),
    NULL};
const ilap_setting_group ilap_llama_settings = {
    "llama.cpp (as in llama-bench, with its -m, -r, -o and --no-warmup)", ILAP_SECTION_ENGINES,
    llama_settings_list, "llama"};
