/* What was observed in one launch of a variant. docs/reference/results.md explains each field. */
#pragma once

#include "core/stats/series.h"
#include "result/sensors.h"

typedef enum ilap_phase_kind { ILAP_SPAN, ILAP_GAP, ILAP_MARK } ilap_phase_kind;
extern const char *const ilap_phase_kind_names[];

/* What makes a phase the same one in another block or variant. */
typedef struct ilap_phase_id {
    const char *name;
    ilap_phase_kind kind;
    const char *since;
    ilap_strings within; /* the outermost first */
} ilap_phase_id;

#define ILAP_PHASE_ID_FIELDS(type)                                                                 \
    ILAP_FIELD_AS("name", type, id.name, &ilap_text, ILAP_REQUIRED),                               \
        ILAP_FIELD_AS("kind", type, id.kind, ILAP_ONE_OF(ilap_phase_kind_names), ILAP_REQUIRED),   \
        ILAP_FIELD_AS("since", type, id.since, &ilap_text),                                        \
        ILAP_FIELD_AS("within", type, id.within, &ilap_texts)

typedef struct ilap_block_phase {
    ilap_phase_id id;
    bool other_thread;
    double count, start_ns, end_ns;
    /* One for each call. The first is NaN where it did not occur, and the second is the time that
     * another phase accounts for. */
    ilap_numbers samples_ns, overlap_ns;
} ilap_block_phase;

typedef struct ilap_moment {
    const char *name;
    double thread, start_ns, ns; /* a mark has no length */
} ilap_moment;
typedef ILAP_LIST(ilap_moment) ilap_moments;

#define ILAP_BY_PROCESSES "processes"
#define ILAP_BY_HYPERVISOR "hypervisor"

typedef struct ilap_block {
    double steps;    /* the size of its workload, where the model has several; else 0 */
    double start_ns; /* of its first timed call, roughly, from the command's start */
    ilap_numbers samples_ns;
    double span_ns; /* with --streams: the time that those calls took together; else 0 */
    double cpu_ns;  /* of the whole worker, in those calls; 0 where it is not known */
    /* One for each call: the index of its request, and what it held where that is not the same in
     * all. */
    ilap_numbers requests, items, tokens, audio_ns;
    /* Where the kernel counts them: see ilap_waits, and other_work.h. */
    double wait_ns, stolen_ns, threads, other_load_cpus;
    const char *disturbed_by; /* NULL for a calm one */
    ilap_numbers submit_ns; /* where the adapter synchronizes: the part of each call before that */
    ILAP_LIST(ilap_numbers) token_ns; /* for each call: to its first token, then between tokens */
    ILAP_LIST(ilap_block_phase) phases;
    ilap_moments first_call;
    /* In a block with a pause, the samples are the warm calls, and these follow them. */
    double pause_ns, idle_cpu_ns;
    ilap_numbers after_ns;
    bool bisects;
    /* These two are not saved. */
    size_t calls_before; /* that the worker had made */
    bool follows_stop;
} ilap_block;
typedef ILAP_LIST(ilap_block) ilap_blocks;

typedef struct ilap_growth {
    double bytes, calls;
} ilap_growth;

typedef struct ilap_launch {
    double start_position;
    const char *cpus;                              /* NULL when not pinned */
    double load_ns, first_call_ns, peak_rss_bytes; /* 0 when not measured */
    double gpu_memory_bytes, other_gpu_processes;  /* likewise */
    ilap_gpu_states gpu_states;
    ilap_sensor_windows sensor_windows;
    ilap_growth growth;
    double warmup_calls;
    bool warmup_cut_short;
    bool skips_rewarm; /* the first call after each stop was timed too */
    ilap_blocks blocks;
    ilap_blocks other_blocks; /* of workloads other than the one that is compared */
} ilap_launch;
typedef ILAP_LIST(ilap_launch) ilap_launches;

extern const ilap_form ilap_moment_form, ilap_block_form, ilap_launch_form;
