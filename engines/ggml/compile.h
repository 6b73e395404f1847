/* Compiling an adapter against the headers of the user's own build, once. */
#pragma once

#include "core/base/error.h"

typedef struct ilap_compile_job {
    const char *runtime_name; /* for messages */
    const char *sources;      /* the adapter's folder among inferlap's own files */
    ilap_strings include_folders, libraries;
    const char *libraries_hash; /* stands for their content */
} ilap_compile_job;

/* The path of the compiled adapter; NULL on failure. It is kept in the user's cache under a hash of
 * all that went into it, or in `scratch` if that cannot be written. Runs may do this at once. */
const char *ilap_compile_adapter(ilap_arena *arena, const ilap_compile_job *job,
                                 const char *scratch, ilap_error *error);
