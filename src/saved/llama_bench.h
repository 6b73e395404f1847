/* What llama-bench writes with -o json or -o jsonl. */
#pragma once

#include "base/error.h"

#include <jansson.h>

bool ilap_is_llama_bench_row(const json_t *row);

/* The rows as a result with no speedups, since they were not measured together. The caller owns
 * it; NULL on failure. */
json_t *ilap_convert_llama_bench(const json_t *rows, ilap_error *error);
