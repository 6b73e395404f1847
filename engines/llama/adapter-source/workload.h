/* One test, such as pp512 or tg128, and the untimed pass that gives its outputs. */
#pragma once

#include "log.h"

typedef struct workload {
    struct llama_context *context;
    size_t depth, prompt,
        generated; /* tokens already in the cache, read at once, and read singly */
    llama_token *tokens;
    const llama_token *drawn; /* those that follow a request's prompt */
    bool depth_is_cached;
} workload;

/* From the settings. */
workload plan_workload(void);

/* Draws the tokens. Fails for a size that llama.cpp would abort on. */
bool prepare_workload(workload *work, struct llama_context *context);

/* Puts a request in place of the drawn prompt. It is no longer than that. */
bool take_prompt(workload *work, const ilap_tensor *ids);

/* Leaves just the depth's tokens in the cache. */
bool reset_workload(workload *work);
bool run_workload(const workload *work);

/* Reports the logits, or the embeddings, at each of the first few tokens after the depth. */
bool report_outputs(workload *work);
