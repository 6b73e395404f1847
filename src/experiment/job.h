/* Everything that a measuring command has settled before its first worker starts. */
#pragma once

#include "result/json.h"
#include "runner/runner.h"

typedef struct ilap_job {
    const char *command; /* as a shell would repeat it */
    const char *scratch;
    uint64_t start_ns;
    ilap_plan plan;
    ilap_feed *feeds;
} ilap_job;

/* Fills in the rest of a job that has its command and scratch folder. All bad usage and input shows
 * here. The budget starts once the models are on disk. */
bool ilap_prepare_job(ilap_arena *arena, const ilap_arguments *arguments, ilap_job *job,
                      ilap_error *error);
