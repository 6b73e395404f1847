/* The result of a command. It holds every sample, and all reports are made from it alone.
 * docs/reference/results.md explains each field. */
#pragma once

#include <stdbool.h>

#include "result/history.h"
#include "result/tuning.h"
#include "result/variant.h"

enum { ILAP_RESULT_FORMAT = 1 };

typedef struct ilap_host_record {
    const char *name, *os, *arch, *cpu;
    ilap_strings features;
    double cores, logical_cpus;
    const char *affinity;
    double cpu_quota;
    bool mixed_cores;
    const char *governor;
    double memory_bytes;
    const char *emulated_on;
    double clock_step_ns;
    ilap_strings lacks;
    const char *thermal_pressure;
    bool low_power;
} ilap_host_record;

typedef struct ilap_sampling {
    double launches;
    const char *stopped_by;
    ilap_answer exclusive;
    bool exclusive_for_memory;
    const char *exclusive_for_gpu; /* why they could not share one; or NULL */
    double budget_ns, elapsed_ns;
    double launch_ns;       /* what one launch would take if it were not cut short */
    double other_load_cpus; /* the mean number of usable CPUs that other work kept busy */
    double disturbed_share; /* of the timed calls */
} ilap_sampling;

typedef struct ilap_warning {
    const char *code, *message;
} ilap_warning;

/* The fastest variant of a test, against the runner-up. */
typedef struct ilap_lead {
    const char *name;
    ilap_speedup speedup;
} ilap_lead;

typedef enum ilap_gate_verdict {
    ILAP_GATE_PASS,
    ILAP_GATE_FAIL,
    ILAP_GATE_UNDECIDED,
    ILAP_GATE_UNCHECKED /* there was nothing to hold against the limit */
} ilap_gate_verdict;

extern const char *const ilap_gate_verdict_names[];

typedef struct ilap_gate_check {
    const char *name, *measure;
    ilap_estimate slowdown;
    bool one_launch;
    ilap_gate_verdict verdict;
    /* These are for --limit, which has no `slowdown`. A figure may have one bound only. */
    const char *limit, *baseline, *unit;
    double bound;
    ilap_estimate figure;
    const char *detail; /* what was found, where that is no number */
} ilap_gate_check;

typedef struct ilap_gate {
    double limit_percent; /* of --fail-slower; NaN without it */
    ilap_gate_verdict verdict;
    ILAP_LIST(ilap_gate_check) checks;
} ilap_gate;

typedef struct ilap_provider {
    const char *name;
    ilap_strings devices;
    const char *status, *error;
} ilap_provider;

typedef struct ilap_found_runtime {
    const char *name, *library, *status, *error, *version;
    ILAP_LIST(ilap_provider) providers;
} ilap_found_runtime;

typedef struct ilap_diff_side {
    const char *path, *experiment, *command, *created, *source, *commit, *label;
} ilap_diff_side;

typedef enum ilap_comparison_status {
    ILAP_COMPARED,
    ILAP_ADDED,
    ILAP_REMOVED,
    ILAP_FAILED_NOW,
    ILAP_FAILED_BEFORE
} ilap_comparison_status;

typedef struct ilap_comparison {
    const char *name, *old_name, *measure;
    ilap_comparison_status status;
    const char *error;
    bool ungated;
    const char *unit;
    double old, new;
    ilap_speedup speedup;
    bool different_work;
    ilap_figures measures; /* of the new variant, in its latency's row */
} ilap_comparison;

/* One job in a suite's result. */
typedef struct ilap_job_entry {
    const char *name, *experiment, *status, *fingerprint, *error, *page;
    struct ilap_result *result;
    /* Only while it is still to be run. */
    const char *reason;
    double variants, budget_ns, limit_ns;
} ilap_job_entry;

typedef struct ilap_job_mark {
    const char *name, *fingerprint;
} ilap_job_mark;

/* A time at one of several settings of an experiment, such as a pause. */
typedef struct ilap_point {
    double at;
    const char *name; /* "after 1 s" */
    double latency_ns;
    ilap_series series;
    double penalty; /* over the usual time; NaN where the experiment has no such thing */
    ilap_series penalties;
    const ilap_speedup *speedup; /* may be NULL */
} ilap_point;
typedef ILAP_LIST(ilap_point) ilap_points;

/* A figure, and where it was taken if not in the usual calls: "at 100/s". */
typedef struct ilap_placed_figure {
    const char *at;
    ilap_figure figure;
} ilap_placed_figure;
typedef ILAP_LIST(ilap_placed_figure) ilap_placed_figures;

struct ilap_asked;
struct ilap_measure;

/* What is particular to the results of one command. */
typedef struct ilap_result_kind {
    const char *name;
    const struct ilap_view *view;
    /* These may be NULL. The points are what `diff` and the gate compare, beside the latency. */
    const ilap_form *variant_form; /* of each variant's `own` */
    ilap_points (*list_points)(ilap_arena *arena, const ilap_variant_result *variant);
    bool has_only_points; /* its latency repeats one of the points, so `diff` skips it */

    /* For a kind that gives some measures a meaning of its own, as load does to p99. Its variants'
     * usual figures are then of calls that were made alone. The other two follow the usual gate,
     * and add figures and checks to a result, or rows and checks to a diff. They take --fail-slower
     * too. */
    bool (*has_measure)(const struct ilap_measure *measure);
    void (*answer)(struct ilap_result *result, const struct ilap_asked *asked);
    void (*compare)(struct ilap_result *diff, const struct ilap_result *older,
                    const struct ilap_result *newer, const struct ilap_asked *asked);
    /* Those of such measures that can be held against another night's. */
    ilap_placed_figures (*list_own_figures)(ilap_arena *arena, const ilap_variant_result *variant);
} ilap_result_kind;

typedef struct ilap_result {
    double format;
    const char *inferlap, *experiment, *source, *command, *created;
    double created_fraction_ns; /* past that second, so that quick runs keep their order */
    const char *commit, *label;
    bool uncommitted;
    ilap_host_record host;
    double seed;
    ilap_recorded_settings settings;
    ilap_sampling sampling;
    ILAP_LIST(ilap_warning) warnings;
    ILAP_LIST(ilap_variant_result) variants;
    ILAP_LIST(ilap_lead) leads;
    ilap_gate gate;
    ilap_strings skipped;
    ilap_job_mark job;

    ilap_tune_record tune;

    ILAP_LIST(ilap_found_runtime) runtimes; /* of `devices` */

    ilap_diff_side old, new; /* of `diff` */
    ilap_differences differences;
    ILAP_LIST(ilap_comparison) comparisons;

    ilap_history_record history; /* of `history` */
    ILAP_LIST(ilap_history_series) series;

    const char *name; /* of a suite, or of the model that was tuned */
    bool dry_run;
    ILAP_LIST(ilap_job_entry) jobs;

    ilap_arena *arena;            /* for all that is added to it */
    const ilap_result_kind *kind; /* NULL for an experiment that this version does not know */
    const char *outline;          /* of the file that it was read from; see read.h */
} ilap_result;

typedef ILAP_LIST(const ilap_result_kind *) ilap_result_kind_list;
extern ilap_result_kind_list ilap_result_kinds;
void ilap_add_result_kind(const ilap_result_kind *kind);
const ilap_result_kind *ilap_find_result_kind(const char *name);

/* Adds a warning, unless the result has that very one. */
void ilap_warn(ilap_result *result, const char *code, const char *format, ...) ILAP_PRINTF(3);

/* NULL if there is none of this name. */
ilap_variant_result *ilap_find_variant(const ilap_result *result, const char *name);
/* The one that it is held against; NULL if there is none. */
ilap_variant_result *ilap_find_baseline(const ilap_result *result,
                                        const ilap_variant_result *variant);
bool ilap_is_a_baseline(const ilap_result *result, const ilap_variant_result *variant);
/* True for a sweep over several models, where each point has a baseline of its own. */
bool ilap_has_several_baselines(const ilap_result *result);

/* The measures of each variant, or of each row of a diff that has them. */
typedef ILAP_LIST(struct {
    const char *name;
    const ilap_figures *figures;
}) ilap_named_figures;
ilap_named_figures ilap_list_figures(ilap_arena *arena, const ilap_result *result);
/* The names of those that --measure or --limit asked for. */
ilap_strings ilap_list_asked_measures(ilap_arena *arena, const ilap_result *result);

/* The largest difference that counts as the same, as a fraction. */
double ilap_margin_of(const ilap_result *result);
bool ilap_stopped_by(const ilap_result *result, const char *reason);
bool ilap_has_warning(const ilap_result *result, const char *code);

/* None for an experiment that has no points. */
ilap_points ilap_points_of(ilap_arena *arena, const ilap_result *result,
                           const ilap_variant_result *variant);

/* False for one that Ctrl-C left with nothing. */
bool ilap_has_findings(const ilap_result *result);

/* What a result comes to, in one word: "interrupted", "unchecked", "failed", "slower", "undecided"
 * or "ok". */
const char *ilap_outcome_of(const ilap_result *result);

/* Whether a job with this status was measured to its end, whatever its gate said. */
bool ilap_is_finished(const char *status);
