/* A variant while it is being measured, and its requests to its worker.
 *
 * A function that returns false has recorded the variant's failure, or met Ctrl-C, and has closed
 * the worker. */
#pragma once

#include "inputs/feed.h"
#include "measuring/runner/gpu_watch.h"
#include "measuring/runner/worker.h"

/* How one worker is started. */
typedef struct ilap_launch_options {
    ilap_mode mode;
    size_t start_position;
    bool is_pinned;
    ilap_cpuset cpus;
    uint64_t start_cpu; /* that its calling thread starts each turn on; or ILAP_ANY_CPU */
    const char *capture_folder;
    ilap_strings launcher;
} ilap_launch_options;

/* What lasts for one launch. */
typedef struct ilap_instance {
    ilap_launch_options options;
    ilap_worker worker;
    bool has_called;
    bool takes_turns;       /* it is stopped between its blocks */
    bool may_hang_in_turns; /* so a long silence ends the turns, and not the variant */
    bool memory_is_final;   /* its timing is over */
    bool may_fail;          /* from here on, a failure only closes the worker */
    bool sits_out;          /* it takes no more turns */
    size_t workload;
    size_t latest_call; /* of its traffic */
    ilap_waits waits;   /* in its latest calls */
    double opening_ns;  /* the first call for its latest block, timed or not */
    double resumed_ns;  /* that after its latest stop, until the next call's time is known; or 0 */
    size_t calls;       /* that the worker has made, up to the last timed one */
    /* Its calls and its peak memory when it had met its requests, to tell a leak by. */
    size_t early_calls;
    double early_rss_bytes;
    ilap_gpu_use gpu;
} ilap_instance;

typedef struct ilap_workload {
    double size;
    double call_ns; /* the latest estimate of one call */
} ilap_workload;

/* The calls at the start of each process that are slower than the rest. */
typedef struct ilap_slow_start_seen {
    bool is_known; /* a long warm-up has shown how many there are */
    size_t calls;
    double call_ns; /* in the latest launch but the first; or 0 */
    int votes;      /* later launches in which they were slow, less the others */
} ilap_slow_start_seen;

/* How far a variant has come through its requests. */
typedef struct ilap_request_progress {
    size_t position;        /* in their order, of the next to time; it counts on past the end */
    double total_ns, calls; /* of all that were timed */
    double typical_ns[2];   /* the typical request, after the last two warm-ups; the latest first */
    double largest_ns;
    bool has_tested_shapes, prepares_shapes; /* its first call at a new shape is slow */
    /* For survey.c: where each call's outputs start in a file, and where the last ones end. */
    const char *outputs_path;
    ILAP_LIST(size_t) output_offsets;
} ilap_request_progress;

/* What lasts for all of a variant's launches. */
typedef struct ilap_contender {
    ilap_arena *arena; /* for what is recorded */
    const ilap_feed *feed;
    ilap_variant_record *record;
    const ilap_assignments *command_settings;
    const char *program; /* the worker's */
    uint64_t origin_ns;  /* the command's start */
    const char *scratch; /* a folder of its own */
    ilap_worker_observer observer;
    ilap_gpu_watch *gpu_watch;
    ilap_strings cupti_files; /* for its workers to try, where device time is wanted */
    ilap_mode mode;           /* of the workers that are timed */

    bool is_described; /* its facts and placement are recorded */
    bool has_outputs, hangs_on_close;
    double call_ns;          /* the latest estimate of one call, of the workload in use */
    double slowest_ns;       /* of all its calls */
    double longest_wait_ns;  /* for any one answer */
    double first_reading_ns; /* spent on the outputs of its first call */
    double reading_ns;       /* spent on the outputs of later calls */
    bool has_tried_new_inputs;
    /* For turns.c: one call's time before its first turn, in each launch; NaN where unknown. */
    ilap_numbers alone_ns;
    bool needs_time_alone; /* in this launch */
    bool hung_in_turns, is_cleared;
    bool may_blame_company; /* for its failure: others were loaded, or it was stopped for them */
    ilap_numbers resumption_logs; /* for rewarm.c */
    ilap_slow_start_seen slow_start;
    double peak_rss_bytes; /* 0 until it has been loaded */
    double peak_gpu_bytes;
    ilap_gpu_set gpus; /* that any of its workers used */
    double lost_ns;    /* spent waiting for a worker that had hung or was about to fail */
    size_t samples, most_samples; /* a token's time counts as one more, and a phase as two */
    /* Sizes of work that one worker can switch between; most models have none. Variants are
     * compared on the first. */
    ILAP_LIST(ilap_workload) workloads;

    /* A twin runs another contender's model under the runtime's profiler, in the same launches, and
     * is compared with nothing else. Its blocks are one call each. After each launch, its timeline
     * is read into `profile`. */
    const struct ilap_contender *twin_of;
    bool (*read_timeline)(struct ilap_contender *twin, const char *path, ilap_error *error);
    void *profile;

    /* The one whose outputs it must give, in place of its baseline. That may be itself, or from an
     * earlier job. Only its first call is then compared. */
    const struct ilap_contender *held_to;

    ilap_request_progress requests;
    size_t audio_output; /* the output that is its audio, from 1; or 0 */

    /* Shared by all. It is set to the contender whose first call failed on invented inputs, which
     * ends the run, so that others can be tried. */
    const struct ilap_contender **refuser;

    ilap_instance instance;
} ilap_contender;
typedef ILAP_LIST(ilap_contender *) ilap_group;

bool ilap_is_loaded(const ilap_contender *contender);
/* Its worker is then only a client, whose load time, memory and waits are not the model's. */
bool ilap_is_remote(const ilap_contender *contender);
/* Whether its worker had a CUDA context. */
bool ilap_is_on_cuda(const ilap_contender *contender);
/* Whether it has had its share of the samples that a result may hold. */
bool ilap_is_full(const ilap_contender *contender);
/* The entry of the launch under way. */
ilap_launch *ilap_current_launch(const ilap_contender *contender);

/* Its blocks of the workload in use. */
ilap_blocks *ilap_current_blocks(const ilap_contender *contender);

/* After its first worker, only new warnings are kept. */
void ilap_add_facts(ilap_contender *contender, const ilap_facts *facts);
/* Notes the worker's peak memory so far, and what it holds of a GPU's. */
void ilap_note_memory(ilap_contender *contender);
/* During or right after its calls: notes its GPUs' condition, at most a few times a second. */
void ilap_glance_at(ilap_contender *contender);
/* After each round. It finds the point from which a gain of memory may be a leak. */
void ilap_watch_for_leak(ilap_contender *contender);

/* Waits for the reply to a request that makes `times` timings, around a pause of `pause_ns`.
 * `doing` completes "crashed while ...". */
bool ilap_await_times(ilap_contender *contender, ilap_arena *arena, const char *doing, size_t times,
                      double pause_ns, ilap_reply *reply);

/* Records the failure, unless Ctrl-C caused it. Always false. */
bool ilap_fail_contender(ilap_contender *contender, const ilap_error *error);
/* Only for lifecycle.c. Other code calls ilap_end_launch(), which checks the result first. */
void ilap_close_contender(ilap_contender *contender);
