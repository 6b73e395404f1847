/* From what was typed, in each source, to one checked value for each setting. */
#pragma once

#include "core/base/error.h"
#include "plan/settings.h"

/* Weakest first. */
typedef enum ilap_source {
    ILAP_FROM_DEFAULT,
    ILAP_FROM_PROFILE,
    ILAP_FROM_ENVIRONMENT,
    ILAP_FROM_FLAG,
    ILAP_FROM_VARIANT
} ilap_source;

extern const char *const ilap_source_names[];

typedef struct ilap_assignment {
    const ilap_setting *setting;
    ilap_source source;
    bool is_optional;   /* meant for many jobs, so no mistake where it does not apply */
    const char *origin; /* for messages: "--threads", "INFERLAP_THREADS", "p.yaml:3: threads" */
    const char *key;    /* of a keyed setting; otherwise NULL */
    const char *text;
    const char *secret;   /* the value of a secret setting, whose `text` only stands for it */
    ilap_strings sweep;   /* the alternatives; one, when it does not sweep */
    double number;        /* of a number, or a boolean */
    bool is_swept;        /* by --sweep */
    bool is_offered;      /* by an engine, to `tune` */
    bool is_chosen;       /* from several, before there was a plan; so it is part of a name */
    const char *replaced; /* the value that the same source gave it before; or NULL */
    bool replaced_a_sweep;
} ilap_assignment;
typedef ILAP_LIST(ilap_assignment) ilap_assignments;

/* Checks `text` and adds it to the list, in place of what it overrides. */
bool ilap_assign(ilap_arena *arena, ilap_assignments *list, const ilap_setting *setting,
                 ilap_source source, const char *origin, const char *text, ilap_error *error);

/* Adds an assignment that is already checked. */
void ilap_override(ilap_arena *arena, ilap_assignments *list, const ilap_assignment *assignment);

/* The same, but it never adds to a sweep. */
void ilap_replace(ilap_arena *arena, ilap_assignments *list, const ilap_assignment *assignment);

/* With no key, all of a setting's values. */
void ilap_unset(ilap_assignments *list, const ilap_setting *setting, const char *key);

/* Narrows an assignment to one of its alternatives. */
void ilap_choose(ilap_assignment *assignment, size_t index);

/* These give NULL, or `otherwise`, for a setting that has no value. */
const ilap_assignment *ilap_lookup(const ilap_assignments *list, const ilap_setting *setting);
const ilap_assignment *ilap_lookup_key(const ilap_assignments *list, const ilap_setting *setting,
                                       const char *key);
const char *ilap_text_of(const ilap_assignments *list, const ilap_setting *setting);
double ilap_number_of(const ilap_assignments *list, const ilap_setting *setting, double otherwise);
bool ilap_is_on(const ilap_assignments *list, const ilap_setting *setting);

/* Every value of a setting; "KEY=VALUE" for a keyed one. */
ilap_strings ilap_values_of(ilap_arena *arena, const ilap_assignments *list,
                            const ilap_setting *setting);

/* As --sweep names it: "threads", "param.batch". */
const char *ilap_path_of_setting(ilap_arena *arena, const ilap_assignment *given);

/* Gives it this one value, which is not checked or read as a number. */
void ilap_set_text(ilap_arena *arena, ilap_assignment *assignment, const char *text);

/* The flags that would give this assignment, each as one word. */
void ilap_add_flag_words(ilap_arena *arena, const ilap_assignment *given, ilap_strings *words);

/* Adds the absolute path of each file that a setting names to be read. */
void ilap_list_named_files(ilap_arena *arena, const ilap_assignments *settings,
                           ilap_strings *paths);

/* Changes the default, and so does nothing where the user gave a value. */
bool ilap_set_default(ilap_arena *arena, ilap_assignments *settings, const ilap_setting *setting,
                      const char *value, ilap_error *error);

/* Reads text as the setting's type, with no check of its range. */
bool ilap_parse_value(const ilap_setting *setting, const char *text, double *number,
                      ilap_error *error);
