/* What every experiment shares: the contenders, the clock, and the machine's other load. */
#pragma once

#include "measures/asked.h"
#include "measuring/runner/budget.h"
#include "measuring/runner/contender.h"
#include "result/result.h"

typedef struct ilap_progress {
    size_t launch;                  /* from 1; 0 where it is not to be shown */
    const char *doing;              /* "loading", "warming up", "timing" */
    const char *variant;            /* NULL when it is all of them */
    double elapsed_ns, expected_ns; /* the second is infinite when unknown */
} ilap_progress;

/* Either function may be NULL. */
typedef struct ilap_observer {
    void *context;
    void (*progress)(void *context, const ilap_progress *progress);
    void (*log)(void *context, const char *bytes, size_t size);
} ilap_observer;

struct ilap_runner;

/* For an experiment that ends things early. Either function may be NULL. */
typedef struct ilap_referee {
    const void *context;
    /* After each round, of each variant that is still taking turns. */
    bool (*should_sit_out)(const struct ilap_runner *runner, const ilap_contender *contender,
                           size_t rounds);
    /* After each launch. */
    bool (*is_decided)(const struct ilap_runner *runner);
} ilap_referee;

typedef struct ilap_runner {
    ilap_arena *arena;
    const ilap_plan *plan;
    const ilap_asked *asked;
    ILAP_LIST(ilap_contender) contenders;
    const ilap_contender *refuser; /* see ilap_contender */
    size_t launches;               /* that have ended */
    bool exclusive;                /* one variant is loaded at a time */
    bool exclusive_for_memory;     /* because they do not fit together */
    const char *exclusive_for_gpu; /* why they cannot share one; or NULL */
    ilap_gpu_watch gpu_watch;
    size_t
        window_position; /* with requests: where in their order the next sensor's window starts */
    double launch_ns;    /* what one launch would take if it were not cut short */
    ilap_budget budget;
    bool may_stop_early; /* once a difference is plain */
    ilap_referee referee;
    size_t least_surveyed; /* calls of a set whose outputs are read, whatever the time */
    double sequence_ns;    /* what the last launch took that loaded one variant at a time */
    double timing_ns;      /* what the last rounds took */
    ilap_random random;
    size_t *start_order;
    ilap_observer observer;
    ilap_progress progress;
    uint64_t start_ns;
    uint64_t load_start_ns; /* when `foreign_ns` was read */
    double foreign_ns;      /* the machine's busy time, less our own */
} ilap_runner;

/* The caller then sets `asked`, and the budget, which counts from `start_ns`. The runner must stay
 * at one address. */
bool ilap_runner_open(ilap_runner *runner, ilap_arena *arena, const ilap_plan *plan,
                      const ilap_feed *feeds, const char *scratch, uint64_t start_ns,
                      ilap_observer observer, ilap_error *error);

/* Right after opening: gives each contender a twin, after them all. */
void ilap_runner_add_twins(ilap_runner *runner);

/* For each of the plan's variants, the index of its baseline, or its own. `as_planned` overlooks
 * that some have failed. */
size_t *ilap_find_baselines(ilap_arena *arena, const ilap_runner *runner, bool as_planned);

/* What has been observed of it so far. */
ilap_observations *ilap_observe_contender(ilap_arena *arena, const ilap_contender *contender);

/* The error of a variant that did nothing wrong. */
#define ILAP_NEVER_TIMED "interrupted before it was timed"

/* Ends any launch that is still under way, and says how the run went. */
ilap_sampling ilap_runner_finish(ilap_runner *runner, const char *stopped_by);

/* The time that counts against the budget: not that lost to a variant's failure, which should cost
 * the others nothing. */
double ilap_runner_elapsed_ns(const ilap_runner *runner);

/* `contender` is NULL for all of them. */
void ilap_runner_announce(ilap_runner *runner, const char *doing, const ilap_contender *contender);
