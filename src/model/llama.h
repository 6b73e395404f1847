/* The parts of a llama.cpp build, found from its main library. */
#pragma once

#include "model/compile.h"

/* Finds the headers that belong to this very library, and ggml's libraries, and hashes those.
 * `version` is conda's for a conda package, and else the start of that hash: a build's own number
 * is often wrong. */
bool ilap_inspect_llama(ilap_arena *arena, const char *library, ilap_compile_job *job,
                        const char **version, ilap_error *error);
