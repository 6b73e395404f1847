/* What a run observed, before any statistics. */
#pragma once

#include "protocol/protocol.h"
#include "stats/series.h"
#include "tensor/compare.h"
#include "tensor/tensor.h"

#include <math.h>

typedef struct ilap_fact {
    ilap_fact_kind kind;
    const char *key, *value;
} ilap_fact;
typedef ILAP_LIST(ilap_fact) ilap_facts;

typedef enum ilap_part_kind { ILAP_PART_SPAN, ILAP_PART_GAP, ILAP_PART_MARK } ilap_part_kind;

/* A phase, a gap or a mark, over the calls of one block. */
typedef struct ilap_part {
    ilap_part_kind kind;
    uint64_t names[2]; /* as the worker numbers them: a gap's two sides, or a mark and its phase */
    size_t parent;     /* the index of the phase that it lies within, plus one; or 0 */
    const char *name, *since;
    bool on_other_thread;
    size_t count; /* of its occurrences */
    /* One for each call; NaN where it did not occur. The overlap is the time that another phase
     * accounts for. */
    ilap_numbers ns, overlap_ns, start_ns, end_ns;
} ilap_part;

typedef struct ilap_moment {
    const char *name;
    uint64_t thread;
    double start_ns, ns; /* a mark has no length: NaN */
} ilap_moment;

typedef struct ilap_block {
    double start_ns;     /* of its first timed call, roughly, from the command's start */
    size_t calls_before; /* that the worker had made */
    ILAP_LIST(ilap_part) parts;
    ILAP_LIST(ilap_moment) first_call;
    ilap_numbers samples_ns;
    ILAP_LIST(ilap_numbers)
    token_ns; /* for each call: the time to its first token, and then between tokens */
    ilap_numbers submits_ns; /* where the adapter synchronizes: the part of each call before that */
    double workload;         /* its size, where the model has several; else 0 */
    /* In an idle trial, the samples are the warm calls, and these follow them. */
    double pause_ns, idle_cpu_ns;
    ilap_numbers after_ns;
    bool bisects;
} ilap_block;

/* One variant's part in one launch. A time of 0 was not measured. */
typedef struct ilap_launch_record {
    size_t start_position;
    const char *cpus; /* NULL when not pinned */
    double load_ns, first_call_ns;
    double peak_rss_bytes;
    /* The worker's calls up to the last timed one, and those and its peak after the first round. */
    size_t calls, early_calls;
    double early_rss_bytes;
    size_t warmup_calls;
    bool warmup_cut_short;
    ILAP_LIST(ilap_block) blocks;
    ILAP_LIST(ilap_block) other_blocks; /* of workloads other than the one that is compared */
} ilap_launch_record;

typedef struct ilap_placement {
    const char *device;
    double nodes; /* infinite when the runtime gives no count */
} ilap_placement;

/* The worst figures over a variant's outputs. One that cannot be had is NaN. */
typedef struct ilap_output_check {
    const char *against; /* a variant's name or a path; NULL when nothing was compared */
    ilap_likeness likeness;
    double cosine, max_abs, relative_error;
    double kl_divergence, top1_agreement; /* of logits */
    size_t compared, new_nans;
    ilap_strings unchecked; /* reference outputs that it has no counterpart for */
    const char *detail;     /* the first difference, in words */
} ilap_output_check;

typedef struct ilap_variant_record {
    const char *error, *hint; /* no error while the variant is sound */
    ilap_strings log;         /* its worker's last lines, after a failure */
    ilap_facts facts;
    ILAP_LIST(ilap_placement) placement;
    const char *fallback_from, *fallback_reason; /* the device that it asked for and did not get */
    double cold_load_ns, cold_first_call_ns;     /* with an empty compile cache; 0 without one */
    ilap_tensors outputs;
    ilap_output_check against_baseline, against_expected;
    ILAP_LIST(ilap_launch_record) launches;
    ilap_series series;
    ilap_facts captures;
    const char *capture_error;
} ilap_variant_record;

typedef struct ilap_recording {
    ilap_variant_record *variants; /* one for each of the plan's */
    size_t launches;
    const char *stopped_by; /* one of the words in docs/results.md */
    bool exclusive;
    bool exclusive_for_memory; /* the runner chose it */
    double budget_ns, elapsed_ns;
    double launch_ns;       /* what one launch would take if it were not cut short */
    double other_load_cpus; /* the mean number of usable CPUs that other work kept busy */
} ilap_recording;

/* The last value reported for this key, or NULL. */
const char *ilap_find_fact(const ilap_facts *facts, ilap_fact_kind kind, const char *key);
