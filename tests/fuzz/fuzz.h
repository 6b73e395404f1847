/* One target for each parser. Each reads the bytes, uses what it got as the program would, and
 * aborts where that breaks a rule. They run in a folder of their own, which they may write to. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "core/base/buffer.h"
#include "core/base/random.h"
#include "core/platform/files.h"

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: %s does not hold\n", __FILE__, __LINE__, #condition);          \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

typedef void fuzz_function(ilap_arena *arena, ilap_bytes data, ilap_error *error);

fuzz_function fuzz_onnx, fuzz_proto, fuzz_npy, fuzz_npz, fuzz_gguf, fuzz_strings, fuzz_protocol,
    fuzz_result, fuzz_suite, fuzz_ort, fuzz_model, fuzz_requests, fuzz_history;

typedef struct fuzz_target {
    const char *name;
    fuzz_function *function;
    /* For a format in which a changed byte seldom gets far. False if it cannot change this input.
     */
    bool (*mutate)(ilap_buffer *data, ilap_random *random);
} fuzz_target;

/* Ends the process if there is none of that name. */
const fuzz_target *fuzz_find(const char *name);
void fuzz_run(const fuzz_target *target, ilap_bytes data);

bool fuzz_mutate_json(ilap_buffer *data, ilap_random *random);
bool fuzz_mutate_protobuf(ilap_buffer *data, ilap_random *random);
