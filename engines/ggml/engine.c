#include "engines/ggml/engine.h"

#include "core/base/text.h"
#include "engines/ggml/layout.h"

static const ilap_library ggml_library = {
    .name = "ggml",
    .file = "libggml",
    .packaged = "llama_cpp/lib",
    .program = "llama-bench",
    .program_prefix = "llama-",
    .part_of = "libllama",
    .remedy =
        "Install conda-forge's llama.cpp, or name your own build of it or of ggml with --runtime."};

bool ilap_build_ggml_adapter(ilap_arena *arena, ilap_backend *backend, const char *scratch,
                             ilap_error *error) {
    const ilap_library *kind = backend->engine->library;
    const char *library = backend->library.path, *folder = ilap_path_folder(arena, library);
    ilap_compile_job *job =
        &(ilap_compile_job){.runtime_name = kind->name, .sources = backend->engine->name};
    if (!ilap_is_library_of(kind, library) || ilap_ends_with(library, ".a")) {
        ilap_error_set(error, "%s is not the shared library of %s", library, kind->name);
        return ILAP_HINT(error, "It has to be built with -DBUILD_SHARED_LIBS=ON.");
    }
    if (!ilap_find_ggml_build(arena, library, job, error)) return false;
    const char *prefix = ilap_prefix_of_libraries(arena, folder);
    /* On Windows, conda's libraries have a prefix of their own within the environment. */
    if (ilap_ends_with(prefix, "/Library")) prefix = ilap_path_folder(arena, prefix);
    ilap_strings packages = ilap_glob(arena, prefix, "conda-meta/llama.cpp-[0-9]*.json");
    backend->version = packages.count
                           ? ilap_split(arena, ilap_path_name(packages.items[0]), '-').items[1]
                           : ilap_strndup(arena, job->libraries_hash, 8);
    backend->build_sha256 = job->libraries_hash;
    backend->adapter = ilap_compile_adapter(arena, job, scratch, error);
    return backend->adapter != NULL;
}

/* The build reports its CPU code's extensions by ggml's names. */
void ilap_warn_of_missing_vectors(ilap_result *result, const ilap_variant *variant,
                                  const ilap_variant_result *measured) {
    static const char *const extensions[][2] = {
        {"avx2", "AVX2"}, {"avx512f", "AVX512"}, {"asimddp", "DOTPROD"}, {"i8mm", "MATMUL_INT8"}};
    const char *features = ilap_find_note(&measured->notes, "cpu_features");
    bool uses_cpu = false;
    (void)variant;
    ILAP_EACH (part, &measured->placement) uses_cpu |= ilap_equal(part->device, "cpu");
    if (!features || !uses_cpu || !ilap_variant_is_ok(measured)) return;
    ilap_strings built = ilap_split(result->arena, features, ' '), lacking = {0};
    for (size_t i = 0; i < ILAP_COUNT(extensions); i++)
        if (ilap_contains(&result->host.features, extensions[i][0]) &&
            !ilap_contains(&built, extensions[i][1]))
            ILAP_PUSH(result->arena, &lacking, extensions[i][1]);
    if (lacking.count)
        ilap_warn(result, "missing_vectors",
                  "%s %s was built without %s, which this CPU has, so it may be much slower than "
                  "it need be. Build it here with -DGGML_NATIVE=ON.",
                  measured->runtime.name, measured->runtime.version,
                  ilap_join(result->arena, &lacking, " and "));
}

const ilap_engine ilap_ggml = {.name = "ggml",
                               .traits = ILAP_HAS_LIBRARY | ILAP_TAKES_DEVICE,
                               .library = &ggml_library,
                               .build_adapter = ilap_build_ggml_adapter,
                               .add_warnings = ilap_warn_of_missing_vectors};
