/* One variant, through the life of each of its workers.
 *
 * A function that returns false has recorded the variant's failure, or met Ctrl-C, and has closed
 * the worker. */
#pragma once

#include "inputs/feed.h"
#include "result/profile.h"
#include "runner/worker.h"

#define ILAP_LAUNCHER_OUTPUT "stdout.txt"

typedef struct ilap_workload {
    double size;
    double call_ns; /* the latest estimate of one call */
} ilap_workload;

typedef struct ilap_contender {
    ilap_arena *arena; /* for what is recorded */
    const ilap_feed *feed;
    ilap_variant_record *record;
    const ilap_assignments *command_settings;
    const char *program; /* the worker's, or the script that makes one of an interpreter */
    uint64_t origin_ns;  /* the command's start */
    bool with_phases;
    const char *scratch; /* a folder of its own */
    ilap_worker_observer observer;
    ilap_worker worker;
    bool on_trial;  /* see trial.h */
    bool inspected; /* its facts and placement are recorded */
    bool has_outputs;
    bool has_called;   /* in this launch */
    size_t home;       /* see ilap_choose_home() */
    double call_ns;    /* the latest estimate of one call */
    bool warmup_known; /* a long warm-up has shown how many calls are slow */
    size_t slow_calls;
    double slow_start_ns;  /* what those took in the latest launch but the first; or 0 */
    int slow_start_votes;  /* later launches in which they were slow, less the others */
    double peak_rss_bytes; /* 0 until it has been loaded */
    double lost_ns;        /* spent waiting for a worker that had hung or was about to fail */
    bool hangs_on_close;
    size_t samples, most_samples; /* a token's time counts as one more, and a phase as two */
    /* Sizes of work that one worker can switch between; most models have none. Variants are
     * compared on the first, and `call_ns` above is that of the one in use. */
    ILAP_LIST(ilap_workload) workloads;
    size_t workload;
    /* A shadow runs its original's model under the runtime's profiler, in the same launches, and is
     * compared with nothing else. Its blocks are one call each. */
    const struct ilap_contender *original;
    ilap_profile profile;

    const char *capture_folder; /* see capture.h */
    ilap_strings launcher;
} ilap_contender;

bool ilap_is_loaded(const ilap_contender *contender);
/* Whether it has had its share of the samples that a result may hold. */
bool ilap_is_full(const ilap_contender *contender);

/* The entry of the launch under way. */
ilap_launch_record *ilap_current_launch(const ilap_contender *contender);

/* Adds a launch to the record, starts a fresh worker on `cpus` (NULL for any), and has it load the
 * model and bind the inputs. */
bool ilap_contender_load(ilap_contender *contender, size_t start_position, const ilap_cpuset *cpus);
/* The same in two halves, between which the worker loads while the caller does other things. */
bool ilap_contender_begin_load(ilap_contender *contender, size_t start_position,
                               const ilap_cpuset *cpus);
bool ilap_contender_finish_load(ilap_contender *contender);

/* Times the first call. In the first launch, then reads the variant's facts and outputs. */
bool ilap_contender_first_call(ilap_contender *contender);

/* Times calls and records nothing. `times_ns` is put in `arena`. */
bool ilap_contender_call(ilap_contender *contender, ilap_arena *arena, size_t calls,
                         ilap_numbers *times_ns);

/* How many of these calls to ask for at once, so that Ctrl-C or the budget's end loses little. */
size_t ilap_calls_at_once(const ilap_contender *contender, size_t calls);

/* Times one block and records it. A long one ends early once it has taken `allowed_ns`. */
bool ilap_contender_block(ilap_contender *contender, size_t calls, size_t rewarm_calls,
                          double allowed_ns);

typedef struct ilap_idle_trial {
    double rewarm_ns;
    size_t warm_calls;
    double pause_ns;
    size_t later_calls; /* after the one that follows the pause */
    bool bisects;
} ilap_idle_trial;

/* Runs one trial and records it as a block. The worker sleeps, and is not stopped. */
bool ilap_contender_idle_trial(ilap_contender *contender, const ilap_idle_trial *trial);

/* Switches workload. Does nothing for a model that has none. */
void ilap_contender_choose(ilap_contender *contender, size_t workload);

/* After a launch's timing: has the adapter check what it computed, or reads a shadow's profile. */
bool ilap_contender_check(ilap_contender *contender);

/* Records calls, and adds what was made to `captures`. */
bool ilap_contender_capture(ilap_contender *contender, size_t calls, ilap_facts *captures);

/* Notes the worker's peak memory so far. */
void ilap_contender_weigh(ilap_contender *contender);

void ilap_contender_close(ilap_contender *contender);
