/* Finding the parts of one build of llama.cpp or ggml: its headers, libraries and plugins. */
#pragma once

#include "engines/ggml/compile.h"

/* Gives the job its folders, its libraries and their hash. `library` is libllama where the job's
 * sources are llama's, and else libggml. */
bool ilap_find_ggml_build(ilap_arena *arena, const char *library, ilap_compile_job *job,
                          ilap_error *error);

/* The prefix that a library folder belongs to. */
const char *ilap_prefix_of_libraries(ilap_arena *arena, const char *folder);
