#include "fuzz.h"

#include <string.h>

#include "catalog/catalog.h"
#include "plan/engine.h"

const fuzz_target *fuzz_find(const char *name) {
    static const fuzz_target targets[] = {
        {"onnx", fuzz_onnx, fuzz_mutate_protobuf},
        {"proto", fuzz_proto, fuzz_mutate_protobuf},
        {"npy", fuzz_npy},
        {"npz", fuzz_npz},
        {"gguf", fuzz_gguf},
        {"strings", fuzz_strings},
        {"protocol", fuzz_protocol},
        {"result", fuzz_result, fuzz_mutate_json},
        {"suite", fuzz_suite},
        {"ort", fuzz_ort},
        {"model", fuzz_model},
        {"requests", fuzz_requests},
        {"history", fuzz_history},
    };
    if (!ilap_engines.count) ilap_register_all();
    for (size_t i = 0; name && i < ILAP_COUNT(targets); i++)
        if (strcmp(name, targets[i].name) == 0) return &targets[i];
    fputs("name one of the targets in tests/fuzz/targets.c\n", stderr);
    exit(2);
}

void fuzz_run(const fuzz_target *target, ilap_bytes data) {
    ilap_arena arena = {0};
    ilap_error error;
    error.message[0] = error.hint[0] = '\0';
    /* A copy of just that size, so that reading past its end shows. */
    data.data =
        memcpy(ilap_alloc(&arena, data.size, 1), data.size ? data.data : (void *)"", data.size);
    target->function(&arena, data, &error);
    ilap_arena_free(&arena);
}
