/* Everything that a measuring command has settled before its first worker starts. */
#pragma once

#include "runner/runner.h"

typedef struct ilap_job {
    const char *command; /* as a shell would repeat it */
    const char *scratch;
    uint64_t start_ns;
    ilap_plan plan;
    ilap_feed *feeds;
    ilap_budget budget;
    const char *notice; /* to show before it starts; may be NULL */
    void *own;          /* the experiment's */
} ilap_job;

/* The runner must stay at one address. */
bool ilap_start_job(ilap_arena *arena, const ilap_job *job, ilap_observer observer,
                    ilap_runner *runner, ilap_error *error);

/* The result of a finished runner, with its figures and warnings; the caller owns it. `add_own`
 * adds the experiment's own figures, and may be NULL. */
json_t *ilap_conclude(const char *experiment, const ilap_job *job, const ilap_runner *runner,
                      void (*add_own)(json_t *result));
