/* One variant's part of a result. docs/reference/results.md explains each field. */
#pragma once

#include "core/tensor/compare.h"
#include "formats/format.h"
#include "result/figures.h"
#include "result/launch.h"
#include "result/requests.h"
#include "result/settings.h"

typedef struct ilap_model_record {
    const char *path, *address, *source, *target, *sha256, *weights;
    double size_bytes;
    bool draws_random;
    ILAP_LIST(ilap_hashed_file) data_files;
} ilap_model_record;

typedef struct ilap_runtime_record {
    const char *name, *version, *library, *sha256, *build_sha256;
} ilap_runtime_record;

typedef struct ilap_note {
    const char *name, *text;
} ilap_note;
typedef ILAP_LIST(ilap_note) ilap_notes;
#define ILAP_NOTES_FORM ILAP_MAP_OF(ilap_note, offsetof(ilap_note, text), &ilap_text)

typedef struct ilap_placement {
    const char *device;
    double nodes; /* not finite when the runtime gives no count */
    const char *unit, *hardware;
} ilap_placement;
typedef ILAP_LIST(ilap_placement) ilap_placements;

typedef struct ilap_fallback {
    const char *asked, *reason; /* NULL where it got the device that it asked for */
} ilap_fallback;

typedef struct ilap_tensor_record {
    const char *name, *type;
    ilap_numbers shape;
    const char *origin, *given, *detail;
    ilap_value min, max;   /* a double could not hold every integer */
    ilap_numbers invented; /* its values, where those are a few that set the work */
    double nans;
    const char *sha256; /* of an output's bytes */
} ilap_tensor_record;
typedef ILAP_LIST(ilap_tensor_record) ilap_tensor_records;

typedef struct ilap_dim_record {
    const char *name;
    double size;
    const char *source, *follows, *reason;
} ilap_dim_record;

/* The worst figures over a variant's outputs. */
typedef struct ilap_output_check {
    ilap_likeness verdict;
    const char *against; /* a variant's name or a path; NULL when nothing was compared */
    double cosine, max_abs, relative_error;
    double kl_divergence, top1_agreement; /* of logits */
    double compared;
    ilap_strings unchecked; /* reference outputs that it has no counterpart for */
    ilap_strings matched; /* how outputs were made comparable, where their names alone did not do */
    const char *detail;   /* the first difference, in words */
    /* Over a set: the request that was furthest off, how many were compared, and how many did not
     * match. */
    const char *request;
    double requests, requests_apart;
    size_t new_nans; /* not saved */
    bool is_blank;   /* every value compared is 0; not saved */
} ilap_output_check;

typedef struct ilap_capture {
    const char *kind, *path;
} ilap_capture;
typedef ILAP_LIST(ilap_capture) ilap_captures;

/* Its place in a sweep, as ilap_standing has it. */
typedef struct ilap_sweep_record {
    double argument;
    ilap_strings point;
} ilap_sweep_record;

typedef struct ilap_variant_result {
    const char *name;
    enum { ILAP_VARIANT_OK, ILAP_VARIANT_FAILED } status;
    const char *error, *hint;
    ilap_strings log;
    const char *test;
    double tokens, items; /* in one call; with requests, in a typical one */
    ilap_audio_record audio;
    ilap_requests_record requests;
    ilap_sweep_record sweep;
    ilap_model_record model;
    ilap_runtime_record runtime;
    ilap_notes notes;
    ilap_recorded_settings settings;
    ilap_placements placement;
    ilap_fallback fallback;
    ilap_tensor_records inputs, outputs;
    ilap_strings matched; /* how its inputs were made to stand for the first model's */
    bool has_unread_outputs;
    const char *doubt; /* why its times may mislead; or NULL */
    ILAP_LIST(ilap_dim_record) dims;
    ilap_output_check output, expect, drift;
    ilap_captures captures;
    const char *capture_error, *profile_error;
    double cold_load_ns, cold_first_call_ns, load_ns, first_call_ns, peak_rss_bytes;
    ilap_times latency_ns, first_token_ns, token_ns;
    ilap_speedup speedup;
    ilap_estimate tokens_per_second;
    ilap_figures measures;
    ilap_sensor_records sensors;
    ilap_own own; /* its experiment's */
    ilap_launches launches;
} ilap_variant_result;

extern const ilap_form ilap_variant_form;

bool ilap_variant_is_ok(const ilap_variant_result *variant);
/* Its speedup against the variant that it is held against, which in a sweep over several models is
 * not always `speedup.baseline`. */
ilap_speedup ilap_like_speedup(const ilap_variant_result *variant);
/* The name of that variant; NULL if there is none. */
const char *ilap_baseline_name(const ilap_variant_result *variant);
/* NULL if there is none of this name. */
const char *ilap_find_note(const ilap_notes *notes, const char *name);
/* The type that it computed in, with that of its weights where they differ: "f32", "int8", "bf16,
 * int8 weights". NULL if neither is known. */
const char *ilap_precision_of(ilap_arena *arena, const ilap_variant_result *variant);
/* The size of the workload that its latency is of; NaN where it has only one. */
double ilap_timed_steps(const ilap_variant_result *variant);
