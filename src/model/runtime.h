/* Finding the user's own build of a runtime. Nothing here loads one. */
#pragma once

#include "base/error.h"

typedef struct ilap_runtime_kind {
    const char *name;     /* "onnxruntime" */
    const char *library;  /* the file's name up to its extension */
    const char *packaged; /* its folder within site-packages */
    const char *program;  /* one that a build puts on the PATH; may be NULL */
    const char *adapter;  /* its file; NULL if it is compiled for each build */
    const char *remedy;   /* how to get one */
} ilap_runtime_kind;

extern const ilap_runtime_kind ilap_onnxruntime, ilap_llama, ilap_ggml;

/* By its file's name. */
bool ilap_is_library_of(const ilap_runtime_kind *kind, const char *path);

/* The library at `where`: a library, an install prefix, a build tree, or a Python environment or
 * its interpreter. With NULL, the first in the usual places. NULL on failure. */
const char *ilap_find_runtime(ilap_arena *arena, const ilap_runtime_kind *kind, const char *where,
                              ilap_error *error);

/* Whether the text stands anywhere in the library. True if that cannot be told. */
bool ilap_library_mentions(const char *library, const char *text);

/* One library for each build in the usual places, in the order of search. */
ilap_strings ilap_list_runtimes(ilap_arena *arena, const ilap_runtime_kind *kind);
