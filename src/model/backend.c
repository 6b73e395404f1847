#include "model/backend.h"

#include "model/ggml_build.h"
#include "model/hash.h"
#include "model/places.h"

const ilap_runtime_kind *ilap_runtime_for(ilap_model_kind kind) {
    if (kind == ILAP_MODEL_CHAIN) return &ilap_ggml;
    return kind == ILAP_MODEL_ONNX   ? &ilap_onnxruntime
           : kind == ILAP_MODEL_GGUF ? &ilap_llama
                                     : NULL;
}

bool ilap_prepare_backend(ilap_arena *arena, ilap_backend *backend, const char *scratch,
                          ilap_error *error) {
    backend->library.sha256 = ilap_hash_file(arena, backend->library.path, error);
    if (!backend->library.sha256) return false;
    if (backend->kind && !backend->kind->adapter) {
        ilap_compile_job job;
        if (!ilap_inspect_ggml_build(arena, backend->kind, backend->library.path, &job,
                                     &backend->version, error))
            return false;
        backend->build_sha256 = job.libraries_hash;
        backend->adapter = ilap_compile_adapter(arena, &job, scratch, error);
    } else if (backend->is_python) {
        backend->adapter = ilap_own_file(arena, "python.so", error);
    } else {
        backend->adapter = backend->kind ? ilap_own_file(arena, backend->kind->adapter, error)
                                         : ilap_path_resolve(arena, backend->library.path);
    }
    return backend->adapter != NULL;
}
