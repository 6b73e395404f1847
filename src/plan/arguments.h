/* The command line, as settings and the models that they are for. */
#pragma once

#include "plan/engine.h"

typedef struct ilap_variant_argument {
    const char *model;         /* empty when it is flags alone */
    const ilap_engine *engine; /* one that makes its own graph, of which `model` is only the name */
    const char *place;         /* in a file, for messages; or NULL */
    ilap_assignments own;      /* the flags inside its quotes */
    ilap_model *opened;        /* NULL unless its model is open already */
} ilap_variant_argument;

typedef struct ilap_arguments {
    ilap_assignments settings; /* defaults, profile, environment and flags */
    ILAP_LIST(ilap_variant_argument) variants;
    const char *experiment; /* that they are for; NULL for another command */
    size_t most_variants;   /* 0 for the usual limit */
    bool wants_help, wants_whole_help, wants_version;
} ilap_arguments;

/* One argument: a model, with any flags of its own. */
bool ilap_read_variant(ilap_arena *arena, const char *text, ilap_variant_argument *variant,
                       ilap_error *error);

/* `words` are those after the program's name and the command's. */
bool ilap_parse_arguments(ilap_arena *arena, const ilap_strings *words, ilap_arguments *arguments,
                          ilap_error *error);
