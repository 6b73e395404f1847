/* A runtime's build, with the adapter that drives it. */
#pragma once

#include "model/model.h"
#include "model/runtime.h"

typedef struct ilap_backend {
    const ilap_runtime_kind *kind; /* NULL for a model that is its own adapter */
    ilap_hashed_file library;
    const char *build_sha256; /* of all its libraries, where it has several */
    const char *version;      /* where the library cannot be trusted to tell */
    const char *adapter;
    bool is_python; /* `library` is then the interpreter, which is the worker's program too */
} ilap_backend;

/* The runtime that this kind of model needs; NULL if it needs none. */
const ilap_runtime_kind *ilap_runtime_for(ilap_model_kind kind);

/* Fills in the rest of a backend that has its kind and its library's path, compiling the adapter if
 * need be. */
bool ilap_prepare_backend(ilap_arena *arena, ilap_backend *backend, const char *scratch,
                          ilap_error *error);
