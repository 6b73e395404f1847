/* A sweep's settings, apart from the names of its variants. */
#pragma once

#include "render/text/grid.h"
#include "result/result.h"

typedef struct ilap_sweep {
    ilap_strings
        settings;      /* those that vary, as "threads" or "dim.batch_size"; none for no sweep */
    const char *model; /* where all the variants are of one; otherwise NULL */
} ilap_sweep;

ilap_sweep ilap_find_sweep(ilap_arena *arena, const ilap_result *result);

/* "batch_size" for "dim.batch_size". */
const char *ilap_phrase_swept(const char *setting);
/* The variant's name, less what that says of these settings. */
const char *ilap_name_without(ilap_arena *arena, const ilap_variant_result *variant,
                              const ilap_strings *settings);

/* A name less its model, in a sweep of one, which the table's title has. */
const char *ilap_without_model(const ilap_sweep *sweep, const char *name);

/* Starts a variant's row: with its name, or with its model and a cell for each swept setting. */
void ilap_name_row(ilap_table *t, const ilap_sweep *sweep, const ilap_variant_result *variant);
