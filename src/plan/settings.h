/* What a setting is. Each engine, experiment and command has a table of its own, and flags,
 * environment variables, help and results are all made from those tables. */
#pragma once

#include <stdbool.h>

#include "core/base/error.h"

typedef enum ilap_value_type {
    ILAP_VALUE_TEXT,
    ILAP_VALUE_BOOL,
    ILAP_VALUE_INTEGER,
    ILAP_VALUE_REAL,
    ILAP_VALUE_DURATION, /* held in nanoseconds */
    ILAP_VALUE_PERCENT,
    ILAP_VALUE_SIZE, /* held in bytes */
    ILAP_VALUE_CHOICE,
    ILAP_VALUE_GRID, /* "12x10" */
} ilap_value_type;

enum {
    ILAP_PER_VARIANT = 1 << 0, /* may stand inside a quoted variant */
    ILAP_SWEEPS = 1 << 1,      /* commas, or giving it again, make one variant for each value */
    ILAP_KEYED = 1 << 2,       /* KEY=VALUE, once for each key; the type is the value's */
    ILAP_JOINS = 1 << 3,       /* a key that is given again adds to its value, after a comma */
    ILAP_UNRECORDED = 1 << 4,  /* has no bearing on what is measured, or is recorded elsewhere */
    ILAP_REPEATS = 1 << 5,     /* giving it again adds a value; commas are part of one */
    ILAP_IS_PATH = 1 << 6,     /* in a file, it is relative to that file */
    ILAP_MAY_BE_PATH = 1 << 7, /* likewise, if a file of that name is there */
    ILAP_IS_COMMAND = 1 << 8,  /* its variables are expanded when it is split into words */
    ILAP_TAKES_LIST = 1 << 9,  /* a file may give its one value as a list */
    ILAP_NOT_IN_SUITES = 1 << 10,
    ILAP_NAMES_DEVICE = 1 << 11,       /* after a fallback, its effective value is what ran */
    ILAP_HELD_TO_FIRST = 1 << 12,      /* later workers get the value that the first one reported */
    ILAP_FIRST_WORKER_ONLY = 1 << 13,  /* a switch that is off in later workers */
    ILAP_SETS_WORK = 1 << 14,          /* two values of it are two amounts of work */
    ILAP_NAMES_ANOTHER = 1 << 15,      /* its key is another setting, which it sweeps */
    ILAP_SWEEPS_IF_REPEATED = 1 << 16, /* commas are part of one value */
    ILAP_IS_SECRET = 1 << 17,          /* it is keyed, and only an adapter sees its values */

};

/* Kinds of command. */
enum {
    ILAP_IN_EXPERIMENTS = 1 << 0,
    ILAP_IN_STEADY = 1 << 1, /* experiments that time calls back to back */
    ILAP_IN_DEVICES = 1 << 2,
    ILAP_IN_SUITE = 1 << 3,
    ILAP_IN_REPORT = 1 << 4,
    ILAP_IN_DIFF = 1 << 5,
    ILAP_IN_HISTORY = 1 << 6,
    ILAP_IN_ALL = (1 << 7) - 1,
};

struct ilap_engine;

typedef struct ilap_setting {
    const char *name;     /* with underscores */
    const char *alias;    /* a short flag, without its dash */
    const char *variable; /* one more name in the environment; "_X" goes after the prefix */
    const char *placeholder, *help;
    const char *default_text; /* as it would be typed */
    const char *choices;      /* "a|b|c"; for a boolean, one more word that it takes */
    double least, most;       /* for numbers */
    const char *(*respell)(const char *typed); /* gives a value its usual spelling */
    bool (*is_one_value)(const char *typed);   /* though it sweeps, and has commas */
    /* Refuses a value that its type alone would take. `key` is NULL unless it is keyed. */
    bool (*check)(ilap_arena *arena, const char *key, const char *text, ilap_error *error);
    ilap_value_type type;
    unsigned traits;
    /* The kinds of command that take it. With none, the experiments do, and `devices` too if it is
     * a variant's. */
    unsigned commands;
    /* Each of these that is set narrows where it applies. */
    unsigned engine_traits, not_for_traits;
    const struct ilap_engine *engine;
    const char *device;
    const char *experiment; /* "a|b" for several commands */
} ilap_setting;

/* A row of a table of settings. The placeholder is NULL for a switch, and further members follow.
 */
#define ILAP_SETTING(name_, placeholder_, help_, ...)                                              \
    {.name = (name_), .placeholder = (placeholder_), .help = (help_), __VA_ARGS__}
/* The same within a group's list, for a setting that only an adapter reads. */
#define ILAP_LISTED(...) (&(const ilap_setting)ILAP_SETTING(__VA_ARGS__))
#define ILAP_BETWEEN(type_, least_, most_) .type = (type_), .least = (least_), .most = (most_)
#define ILAP_COUNT_FROM(smallest) ILAP_BETWEEN(ILAP_VALUE_INTEGER, smallest, 1 << 24)

/* In the order of the help. */
typedef enum ilap_section {
    ILAP_SECTION_VARIANT,
    ILAP_SECTION_TARGETS,
    ILAP_SECTION_INPUTS,
    ILAP_SECTION_ENGINES,
    ILAP_SECTION_EXPERIMENTS,
    ILAP_SECTION_SAMPLING,
    ILAP_SECTION_COMMANDS,
    ILAP_SECTION_REPORTS
} ilap_section;

typedef struct ilap_setting_group {
    const char *title;
    ilap_section section;
    const ilap_setting *const *list; /* NULL ends it */
    const char *topic; /* for an engine's, which `inferlap help TOPIC` lists; otherwise NULL */
} ilap_setting_group;

/* Holds the lists of all that is registered, until the process ends. */
extern ilap_arena ilap_registry_arena;

/* Does nothing for NULL. */
void ilap_add_settings(const ilap_setting_group *group);

/* In the order of the help; NULL past the last. */
const ilap_setting *ilap_setting_at(size_t index);
#define ILAP_EACH_SETTING(item)                                                                    \
    for (size_t item##_index = 0, item##_once = 1; item##_once; item##_once = 0)                   \
        for (const ilap_setting *item; (item = ilap_setting_at(item##_index)); item##_index++)

/* NULL if there is none of this name. */
const ilap_setting *ilap_setting_named(const char *name);
/* Of a setting that is registered. */
const ilap_setting_group *ilap_group_of(const ilap_setting *setting);

/* "--provider-option" */
const char *ilap_flag_of(ilap_arena *arena, const ilap_setting *setting);
/* True too for a setting that names no experiment. */
bool ilap_is_for_command(const ilap_setting *setting, const char *command);
/* `kinds` are those that the command is of. */
bool ilap_command_takes(const char *command, unsigned kinds, const ilap_setting *setting);
