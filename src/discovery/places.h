/* Where software is installed: the user's environments, and inferlap's own files. */
#pragma once

#include "core/base/error.h"

/* Prefixes that exist, in the order to search them: the active virtual or conda environment, the
 * one that inferlap is installed in, that of the python3 on the PATH, the `venv` that `make` puts
 * beside the program, and the system's. */
ilap_strings ilap_usual_prefixes(ilap_arena *arena);

/* A file or folder that ships with inferlap, such as the worker, in a build tree or an installed
 * one. NULL on failure. */
const char *ilap_own_file(ilap_arena *arena, const char *name, ilap_error *error);

/* The interpreter of an environment; NULL if it has none. */
const char *ilap_interpreter_in(ilap_arena *arena, const char *prefix);
/* `where` is an environment, a program, or a name on the PATH. NULL if there is none. */
const char *ilap_locate_interpreter(ilap_arena *arena, const char *where);
