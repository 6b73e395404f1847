#include "engines/llama/settings.h"

#define LLAMA .traits = ILAP_PER_VARIANT | ILAP_SWEEPS, .engine = &ilap_llama
#define SWITCH .type = ILAP_VALUE_BOOL
#define CACHE_TYPES                                                                                \
    .type = ILAP_VALUE_CHOICE, .choices = "f32|f16|bf16|q8_0|q4_0|q4_1|q5_0|q5_1|iq4_nl"

const ilap_setting ilap_batch_size_setting =
    ILAP_SETTING("batch_size", "N", "the most tokens in one decode", .alias = "b",
                 .default_text = "2048", ILAP_COUNT_FROM(1), LLAMA);
const ilap_setting ilap_embeddings_setting =
    ILAP_SETTING("embeddings", "0|1", "compute embeddings, as an encoder does unless told not to",
                 .alias = "embd", .default_text = "0", SWITCH, LLAMA);

static const ilap_setting *const llama_settings_list[] = {
    &ilap_batch_size_setting,
    ILAP_LISTED("ubatch_size", "N", "the most tokens in one graph", .alias = "ub",
                .default_text = "512", ILAP_COUNT_FROM(1), LLAMA),
    ILAP_LISTED("n_gpu_layers", "N", "layers on the GPU; giving it asks for a GPU", .alias = "ngl",
                .default_text = "99", ILAP_COUNT_FROM(-1), LLAMA),
    ILAP_LISTED("flash_attn", "0|1|auto", "flash attention", .alias = "fa", .default_text = "0",
                .type = ILAP_VALUE_BOOL, .choices = "auto", LLAMA),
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
    ILAP_LISTED("mmap", "0|1", "map the file instead of reading it", .alias = "mmp",
                .default_text = "1", SWITCH, LLAMA),
    ILAP_LISTED("mlock", "0|1", "lock the weights in memory", .default_text = "0", SWITCH, LLAMA),
    ILAP_LISTED("poll", "N", "how long idle threads spin, from 0 to 100", .default_text = "50",
                ILAP_BETWEEN(ILAP_VALUE_INTEGER, 0, 100), LLAMA),
    ILAP_LISTED("numa", "MODE", "how threads are placed on NUMA nodes", .type = ILAP_VALUE_CHOICE,
                .choices = "distribute|isolate|numactl", LLAMA),
    NULL};
const ilap_setting_group ilap_llama_settings = {
    "llama.cpp (as in llama-bench, with its -m, -r, -o and --no-warmup)", ILAP_SECTION_ENGINES,
    llama_settings_list};
