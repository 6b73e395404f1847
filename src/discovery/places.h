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

/* An engine's own worker, or with NULL the usual one. NULL on failure. */
const char *ilap_find_worker(ilap_arena *arena, const char *name, ilap_error *error);
/* The folder of the program. */
const char *ilap_own_folder(ilap_arena *arena);

/* One that a package put in an environment; NULL if there is none. */
const char *ilap_program_in(ilap_arena *arena, const char *prefix, const char *name);
/* The environment or prefix that a program is in. */
const char *ilap_prefix_of_program(ilap_arena *arena, const char *program);
/* The paths that match below the folders that hold an environment's Python packages. */
ilap_strings ilap_glob_packages(ilap_arena *arena, const char *prefix, const char *pattern);

/* The interpreter of an environment; NULL if it has none. */
const char *ilap_interpreter_in(ilap_arena *arena, const char *prefix);
/* `where` is an environment, a program, or a name on the PATH. NULL if there is none. */
const char *ilap_locate_interpreter(ilap_arena *arena, const char *where);
