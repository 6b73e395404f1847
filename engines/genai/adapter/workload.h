/* One test of a language model. It times the span that llama.cpp's adapter does: the same tokens go
 * in, each step ends when the next token's logits are ready, and nothing is sampled. */
#pragma once

#include "library.h"
#include "tokens.h"

/* What each run of the session was for, so that a profile can be cut into calls. */
typedef enum { OGA_UNTIMED, OGA_WITHIN_CALL, OGA_ENDS_CALL } oga_run_kind;

typedef struct oga_workload {
    const OgaModel *model;
    OgaGeneratorParams *parameters;
    OgaGenerator *generator;
    token_test test;
    size_t context;
    bool depth_is_cached;
    bool is_on_device;  /* it has a provider other than the CPU's */
    oga_run_kind *runs; /* only in a worker that profiles */
    size_t run_count, run_capacity;
} oga_workload;

bool oga_prepare_workload(oga_workload *work, const OgaModel *model, bool is_on_device);
void oga_free_workload(oga_workload *work);
/* Leaves the cache with the test's depth in it. */
bool oga_reset_workload(oga_workload *work);
bool oga_run_workload(oga_workload *work);
/* Gives the logits at the first positions. */
bool oga_report_outputs(oga_workload *work);
/* One untimed token. */
bool oga_step(oga_workload *work);
