/* The variants to measure: each a model with one value for every setting. */
#pragma once

#include "core/platform/system.h"
#include "plan/baselines.h"
#include "plan/device.h"
#include "plan/engine.h"

enum { ILAP_MAX_VARIANTS = 256 };

typedef struct ilap_variant {
    const char *name; /* unique */
    const char *test; /* only variants of one test are compared; NULL when all are */
    ilap_model *model;
    ilap_assignments settings;
    ilap_assignments swept; /* the settings that a sweep chose for it */
    bool sweeps_engines;    /* its model runs on other engines too */
    ilap_standing standing; /* its point is empty unless some variant sweeps */
    size_t tokens;          /* in one call of a language model, beside a request's; else 0 */
    const char *answer;     /* of its test, or of a server with the same test; may be NULL */
    ilap_backend backend;
    const ilap_device *device;  /* may be NULL */
    unsigned traits;            /* its engine's with these settings, and its device's */
    const char *fault, *remedy; /* why its server cannot be used; or NULL */
    bool has_cpus;              /* the user named its CPUs */
    ilap_cpuset cpus;
} ilap_variant;

typedef struct ilap_plan {
    ilap_assignments settings; /* the whole command's */
    ILAP_LIST(ilap_variant) variants;
    ilap_machine machine;
    ilap_strings unused; /* a sentence for each thing that the user gave, and that has no effect */
    const char *experiment; /* that it is for */
    size_t most_variants;
} ilap_plan;

/* Its calls in flight at once. */
size_t ilap_count_streams(const ilap_variant *variant);
/* Whether its calls take or make tokens. */
bool ilap_is_language_model(const ilap_variant *variant);
/* Whether this setting's values are met in turn by one variant. `settings` are the command's. */
bool ilap_rotates(const ilap_assignments *settings, const ilap_assignment *given);
