/* The flags of llama-bench that are not settings of ours, so that its lines can be pasted. */
#pragma once

#include "plan/arguments.h"

/* Reads the flag at `*index` if it is one of those: -m, -r, -o, --no-warmup, or one that we refuse
 * by name. Leaves the index at its last word. */
bool ilap_read_llama_bench_flag(ilap_arena *arena, const ilap_strings *words, size_t *index,
                                ilap_arguments *arguments, bool *was_read, ilap_error *error);
