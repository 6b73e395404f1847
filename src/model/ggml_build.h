/* The parts of a build of llama.cpp, or of ggml alone, found from its main library. */
#pragma once

#include "model/compile.h"
#include "model/runtime.h"

/* Finds the headers that belong to this very library, and ggml's libraries, and hashes those.
 * `version` is conda's for a conda package, and else the start of that hash: a build's own number
 * is often wrong. */
bool ilap_inspect_ggml_build(ilap_arena *arena, const ilap_runtime_kind *kind, const char *library,
                             ilap_compile_job *job, const char **version, ilap_error *error);
