#include "engines/ggml/engine.h"
#include "engines/llama/bench_flags.h"
#include "engines/llama/bench_results.h"
#include "engines/llama/settings.h"
#include "engines/llama/tests.h"
#include "formats/gguf.h"

static const ilap_library library = {
    .name = "llama.cpp",
    .file = "libllama",
    .packaged = "llama_cpp/lib",
    .program = "llama-bench",
    .program_prefix = "llama-",
    .remedy = "Install conda-forge's llama.cpp, or name your own with --runtime: an install "
              "prefix, or a source tree built with -DBUILD_SHARED_LIBS=ON."};

/* One token into an empty cache. */
static bool prefer_small_calls(ilap_arena *arena, ilap_assignments *settings, ilap_error *error) {
    const ilap_assignment *prompt = ilap_lookup(settings, &ilap_n_prompt_setting);
    bool has_test = (prompt->source != ILAP_FROM_DEFAULT && prompt->number > 0) ||
                    ilap_lookup(settings, &ilap_pg_setting);
    return ilap_set_default(arena, settings, &ilap_n_prompt_setting, "0", error) &&
           ilap_set_default(arena, settings, &ilap_n_gen_setting, has_test ? "0" : "1", error) &&
           ilap_set_default(arena, settings, &ilap_ctx_size_setting, "512", error) &&
           ilap_set_default(arena, settings, &ilap_batch_size_setting, "512", error);
}

const ilap_engine ilap_llama = {.name = "llama",
                                .format = &ilap_gguf_format,
                                .settings = &ilap_llama_settings,
                                .traits = ILAP_HAS_LIBRARY | ILAP_TAKES_DEVICE | ILAP_HAS_PROFILER |
                                          ILAP_TAKES_REQUESTS | ILAP_TAKES_PROMPTS,
                                .read_flag = ilap_read_llama_bench_flag,
                                .list_tests = ilap_list_language_tests,
                                .prefer_small_calls = prefer_small_calls,
                                .library = &library,
                                .build_adapter = ilap_build_ggml_adapter,
                                .add_warnings = ilap_warn_of_missing_vectors,
                                .importer = &ilap_llama_bench_importer};
