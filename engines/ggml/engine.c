#include "engines/ggml/engine.h"

#include <string.h>

#include "core/base/buffer.h"
#include "core/base/text.h"
#include "discovery/hash.h"
#include "engines/ggml/compile.h"

static const ilap_library ggml_library = {
    .name = "ggml",
    .file = "libggml",
    .packaged = "llama_cpp/lib",
    .program = "llama-bench",
    .program_prefix = "llama-",
    .part_of = "libllama",
    .remedy =
        "Install conda-forge's llama.cpp, or name your own build of it or of ggml with --runtime."};

static bool has(ilap_arena *arena, const char *folder, const char *name) {
    return ilap_is_file(ilap_path_join(arena, folder, name));
}

static bool needs_llama(const ilap_compile_job *job) { return ilap_equal(job->sources, "llama"); }

static bool try_include_folder(ilap_arena *arena, const char *prefix, ilap_compile_job *job) {
    const char *include = ilap_path_join(arena, prefix, "include");
    if (!has(arena, include, "ggml.h") || (needs_llama(job) && !has(arena, include, "llama.h")))
        return false;
    ILAP_PUSH(arena, &job->include_folders, include);
    return true;
}

static bool try_source_tree(ilap_arena *arena, const char *tree, ilap_compile_job *job) {
    if (!needs_llama(job) && has(arena, tree, "CMakeLists.txt") &&
        try_include_folder(arena, tree, job))
        return true;
    if (!has(arena, tree, "ggml/include/ggml.h") ||
        (needs_llama(job) && !has(arena, tree, "include/llama.h")))
        return false;
    ILAP_PUSH(arena, &job->include_folders, ilap_path_join(arena, tree, "include"));
    ILAP_PUSH(arena, &job->include_folders, ilap_path_join(arena, tree, "ggml/include"));
    return true;
}

static bool try_build_folder(ilap_arena *arena, const char *folder, ilap_compile_job *job) {
    static const char key[] = "\nCMAKE_HOME_DIRECTORY:INTERNAL=";
    const char *cache = ilap_read_text(arena, ilap_path_join(arena, folder, "CMakeCache.txt"));
    const char *line = cache ? strstr(cache, key) : NULL;
    return line &&
           try_source_tree(
               arena, ilap_strndup(arena, line + strlen(key), strcspn(line + strlen(key), "\r\n")),
               job);
}

/* The prefix that a library folder belongs to. */
static const char *prefix_of(ilap_arena *arena, const char *folder) {
    const char *parent = ilap_path_folder(arena, folder);
    bool is_nested = ilap_ends_with(parent, "/lib") || ilap_ends_with(parent, "/llama_cpp");
    return is_nested ? ilap_path_folder(arena, parent) : parent;
}

/* Never the system's headers by default: another build's would compile, and then run wrongly. */
static bool find_headers(ilap_arena *arena, const char *folder, ilap_compile_job *job) {
    bool is_installed = strstr(ilap_path_name(folder), "lib") ||
                        ilap_ends_with(ilap_path_folder(arena, folder), "/lib") ||
                        ilap_ends_with(folder, "/bin");
    if (is_installed && try_include_folder(arena, prefix_of(arena, folder), job)) return true;
    for (int up = 0; up < 4; up++, folder = ilap_path_folder(arena, folder))
        if (try_source_tree(arena, folder, job) || try_build_folder(arena, folder, job))
            return true;
    return false;
}

static bool add_library(ilap_arena *arena, const char *folder, const char *name,
                        ilap_compile_job *job, ilap_error *error) {
    static const char *const patterns[] = {"%s.so", "%s.dylib", "%s.so.*"};
    for (size_t i = 0; i < ILAP_COUNT(patterns); i++) {
        ilap_strings found = ilap_glob(arena, folder, ilap_format(arena, patterns[i], name));
        if (!found.count) continue;
        ILAP_PUSH(arena, &job->libraries, found.items[0]);
        return true;
    }
    return ILAP_FAIL(error, "%s lacks %s, which should be beside its other libraries", folder,
                     name);
}

/* The kernels are in the backends, so two builds can share a libllama and differ in speed. */
static bool hash_libraries(ilap_arena *arena, const char *library, ilap_compile_job *job,
                           ilap_error *error) {
    ilap_strings files = {0},
                 beside = ilap_glob(arena, ilap_path_folder(arena, library), "libggml*");
    ilap_buffer hashes = {.arena = arena};
    ILAP_PUSH(arena, &files, library);
    ILAP_EACH (path, &beside)
        if (ilap_is_file(*path) && !ilap_ends_with(*path, ".a"))
            ilap_push_unique(arena, &files, ilap_path_resolve(arena, *path));
    ILAP_EACH (file, &files) {
        const char *hash = ilap_hash_file(arena, *file, error);
        if (!hash) return false;
        ilap_buffer_puts(&hashes, hash);
    }
    job->libraries_hash = ilap_hash_text(arena, ilap_buffer_text(&hashes));
    return true;
}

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
    if (!find_headers(arena, folder, job)) {
        ilap_error_set(error, "the headers of %s are missing: inferlap needs that build's own",
                       library);
        return ILAP_HINT(
            error,
            "Install its development files (libllama-dev and libggml-dev, or 'cmake --install'), "
            "or keep its source "
            "tree. llama.cpp's release archives have no headers; conda-forge's llama.cpp does.");
    }
    if (needs_llama(job)) ILAP_PUSH(arena, &job->libraries, library);
    if (!add_library(arena, folder, "libggml", job, error) ||
        !add_library(arena, folder, "libggml-base", job, error) ||
        !hash_libraries(arena, library, job, error))
        return false;
    ilap_strings packages =
        ilap_glob(arena, prefix_of(arena, folder), "conda-meta/llama.cpp-[0-9]*.json");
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
