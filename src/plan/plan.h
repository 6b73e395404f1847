/* The variants to measure: each a model with one value for every setting. */
#pragma once

#include "model/backend.h"
#include "plan/arguments.h"
#include "platform/system.h"

enum { ILAP_MAX_VARIANTS = 256 };

typedef struct ilap_variant {
    const char *name; /* unique */
    const char *test; /* only variants of one test are compared; NULL when all are */
    ilap_model *model;
    ilap_assignments settings;
    ilap_assignments swept; /* the settings that a sweep chose for it */
    size_t tokens;          /* in one call of a language model; else 0 */
    ilap_backend backend;
    ilap_strings unknown_options; /* session options that its runtime seems not to know */
    bool has_cpus;                /* the user named its CPUs */
    ilap_cpuset cpus;
} ilap_variant;

typedef struct ilap_plan {
    ilap_assignments settings; /* the whole command's */
    ILAP_LIST(ilap_variant) variants;
    ilap_machine machine;
} ilap_plan;

/* Opens the models, expands the sweeps, names the variants and finds their runtimes. */
bool ilap_make_plan(ilap_arena *arena, const ilap_arguments *arguments, ilap_plan *plan,
                    ilap_error *error);

/* Whether its settings name a provider other than the CPU's. */
bool ilap_asks_for_provider(const ilap_variant *variant);

/* Hashes each runtime, and finds or compiles its adapter. */
bool ilap_prepare_backends(ilap_arena *arena, ilap_plan *plan, const char *scratch,
                           ilap_error *error);
