/* What llama-bench writes with -o json or -o jsonl. */
#pragma once

#include "result/load.h"

extern const ilap_importer ilap_llama_bench_importer;
