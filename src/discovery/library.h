/* Finding the user's own build of a runtime. Nothing here loads one. */
#pragma once

#include "core/base/error.h"

typedef struct ilap_library {
    const char *name;     /* the runtime's, for messages */
    const char *file;     /* the file's name up to its extension */
    const char *packaged; /* its folder within site-packages */
    const char *remedy;   /* how to get one */
    /* It is a Python module named `file`, and an interpreter that has it stands for the library. */
    bool is_module;
    /* These may be NULL. */
    const char *program;        /* one that a build puts on the PATH */
    const char *program_prefix; /* starts the names of all the build's programs */
    const char *distribution;   /* the wheel's name, where only that tells its version */
    const char *part_of;        /* the file of a runtime that holds this one, and has its devices */
} ilap_library;

/* `file` is such as "libllama". Finds it under any of this system's names for it, in a folder that
 * `below` matches; NULL if it is not there. */
const char *ilap_library_below(ilap_arena *arena, const char *folder, const char *below,
                               const char *file);

/* By its file's name. */
bool ilap_is_library_of(const ilap_library *kind, const char *path);

/* The library at `where`: a library, an install prefix, a build tree, or a Python environment or
 * its interpreter. With NULL, the first in the usual places. NULL on failure. */
const char *ilap_find_library(ilap_arena *arena, const ilap_library *kind, const char *where,
                              ilap_error *error);

/* One library for each build in the usual places, in the order of search. */
ilap_strings ilap_list_libraries(ilap_arena *arena, const ilap_library *kind);

/* That of the wheel that this library came in; NULL if it came in none. */
const char *ilap_wheel_version(ilap_arena *arena, const ilap_library *kind, const char *library);
