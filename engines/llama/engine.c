#include "engines/ggml/engine.h"
#include "engines/llama/bench_flags.h"
#include "engines/llama/bench_results.h"
#include "engines/llama/settings.h"
#include "engines/llama/tuning.h"
#include "formats/gguf.h"
#include "plan/language.h"

enum { SHORT_TEXT_TOKENS = 8 };

static const ilap_library library = {
    .name = "llama.cpp",
    .file = "libllama",
    .packaged = "llama_cpp/lib",
    .program = "llama-bench",
    .program_prefix = "llama-",
    .remedy = "Install conda-forge's llama.cpp, or name your own with --runtime: an install "
              "prefix, or a source tree built with -DBUILD_SHARED_LIBS=ON."};

/* An encoder reads a text that fits it, and gives its embedding. */
static bool suit_encoder(ilap_arena *arena, const ilap_signature *signature,
                         ilap_assignments *settings, ilap_error *error) {
    double usual = ilap_number_of(settings, &ilap_n_prompt_setting, 0),
           most = (double)ILAP_MIN(signature->encoder_context,
                                   signature->positions ? signature->positions : UINT32_MAX);
    return ilap_set_default(arena, settings, &ilap_n_gen_setting, "0", error) &&
           ilap_set_default(arena, settings, &ilap_embeddings_setting, "1", error) &&
           ilap_set_default(
               arena, settings, &ilap_n_prompt_setting,
               ilap_format(arena, "%.0f", ILAP_MIN(usual > 0 ? usual : SHORT_TEXT_TOKENS, most)),
               error);
}

static bool list_tests(ilap_arena *arena, const ilap_model *model, ilap_assignments *settings,
                       ilap_tests *tests, ilap_error *error) {
    return (!model->signature.encoder_context ||
            suit_encoder(arena, &model->signature, settings, error)) &&
           ilap_list_language_tests(arena, model, settings, tests, error);
}

static bool prefer_small_calls(ilap_arena *arena, ilap_assignments *settings, ilap_error *error) {
    return ilap_prefer_one_token(arena, settings, error) &&
           ilap_set_default(arena, settings, &ilap_batch_size_setting, "512", error);
}

const ilap_engine ilap_llama = {
    .name = "llama",
    .formats = {&ilap_gguf_format},
    .settings = &ilap_llama_settings,
    .own_flags = "llama.cpp computes in the file's own types, and has a flag for each option.",
    .traits = ILAP_HAS_LIBRARY | ILAP_TAKES_DEVICE | ILAP_HAS_PROFILER | ILAP_TAKES_REQUESTS |
              ILAP_TAKES_PROMPTS,
    .read_flag = ilap_read_llama_bench_flag,
    .list_tests = list_tests,
    .check_plan = ilap_check_llama_load_modes,
    .prefer_small_calls = prefer_small_calls,
    .tuning = &ilap_llama_tuning,
    .library = &library,
    .build_adapter = ilap_build_ggml_adapter,
    .add_warnings = ilap_warn_of_missing_vectors,
    .importer = &ilap_llama_bench_importer};
