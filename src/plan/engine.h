/* An engine is a kind of runtime. Each has a folder in engines/, which defines one of these.
 * Shared code asks for its traits and calls its functions, and never names it. */
#pragma once

#include "core/platform/process.h"
#include "discovery/library.h"
#include "formats/format.h"
#include "plan/values.h"

enum {
    ILAP_HAS_LIBRARY = 1 << 0,      /* --runtime says where that is */
    ILAP_TAKES_TENSORS = 1 << 1,    /* its inputs are made for it */
    ILAP_TAKES_DEVICE = 1 << 2,     /* --device */
    ILAP_RUNS_USER_CODE = 1 << 3,   /* it may ignore its settings, and leave processes behind */
    ILAP_HAS_PROFILER = 1 << 4,     /* its adapter can time each node */
    ILAP_UNWINDS = 1 << 5,          /* SIGINT makes its worker give up a call and close its model */
    ILAP_EXCLUSIVE_DEVICE = 1 << 6, /* its device admits one process at a time */
    ILAP_COMPILES_ON_LOAD = 1 << 7, /* so it gets an untimed trial load first */
    ILAP_STARTS_NO_THREADS = 1 << 8, /* beyond --threads, so one thread can be pinned to one core */
    ILAP_LOADS_IN_PARALLEL = 1 << 9, /* two loads share no device and no cache */
    ILAP_TAKES_PROMPTS =
        1 << 10, /* a request is token ids, and its adapter can make those from text */
    ILAP_TAKES_REQUESTS = 1 << 11,
    ILAP_TAKES_OPTIONS = 1 << 12,  /* --dtype and --engine-option */
    ILAP_RUNS_IN_PYTHON = 1 << 13, /* its worker is the user's interpreter */
    ILAP_IS_REMOTE =
        1 << 14, /* the model is in a server, whose threads, memory and loading are not ours */
    ILAP_PROMPTS_ARE_TEXT = 1 << 15, /* so nothing here tokenizes them */

};

enum { ILAP_MOST_FORMATS = 3 };

/* One build of a runtime, with the adapter that drives it. */
typedef struct ilap_backend {
    const struct ilap_engine *engine;
    ilap_hashed_file library;
    const char *build_sha256; /* of all its libraries, where it has several */
    const char *version;      /* where the library cannot be trusted to tell */
    const char *adapter;
} ilap_backend;

/* A piece of work that variants are compared on, for an engine that has several. */
typedef struct ilap_test {
    const char *name;          /* "pp512", "tg128 @ d1024" */
    size_t tokens;             /* in one call, beside those of a request */
    ilap_assignments settings; /* those that make it, with one value each */
    /* What a server answers with, where a model's file can give the same: "text" or "embedding". */
    const char *answer;
} ilap_test;
typedef ILAP_LIST(ilap_test) ilap_tests;

struct ilap_arguments;
struct ilap_plan;
struct ilap_variant;
struct ilap_result;
struct ilap_variant_result;
struct ilap_variant_record;
struct ilap_fact;
struct ilap_timeline_format;
struct ilap_importer;
struct ilap_tuning;

/* Only the name is required. */
typedef struct ilap_engine {
    const char *name;
    const ilap_file_format *formats[ILAP_MOST_FORMATS]; /* none if it makes its own graph */
    const ilap_setting_group *settings;
    const char
        *own_flags; /* a hint: what it takes in place of --device, --dtype and --engine-option */
    unsigned traits;
    /* The further traits that it has with these settings. */
    unsigned (*traits_with)(const ilap_assignments *settings);

    /* Another engine of the same runtime, for a model that this one cannot run; or NULL. */
    const struct ilap_engine *(*stand_in)(const ilap_model *model,
                                          const ilap_assignments *settings);

    /* Reads the flag at `*index`, if it is one of another tool's that users paste. Leaves the index
     * at its last word. */
    bool (*read_flag)(ilap_arena *arena, const ilap_strings *words, size_t *index,
                      struct ilap_arguments *arguments, bool *was_read, ilap_error *error);
    /* Takes the settings that make its tests out of `settings`. */
    bool (*list_tests)(ilap_arena *arena, const ilap_model *model, ilap_assignments *settings,
                       ilap_tests *tests, ilap_error *error);
    /* Refuses settings that would not do what was meant. */
    bool (*check_plan)(ilap_arena *arena, const struct ilap_plan *plan, ilap_error *error);
    /* Typed as flags: the defaults that make a call as small as can be, where there is a choice. */
    bool (*prefer_small_calls)(ilap_arena *arena, ilap_assignments *settings, ilap_error *error);

    /* Its runtime is a library, or what `find` makes of the setting `location`, or else the model's
     * own file. For a library, `location` outranks --runtime. */
    const ilap_library *library;
    const ilap_setting *location;
    const char *(*find)(ilap_arena *arena, const char *where, ilap_error *error);
    /* Its adapter is this one of inferlap's own files, or what `build_adapter` puts in the backend,
     * or else the model's own file. */
    const char *adapter;
    bool (*build_adapter)(ilap_arena *arena, ilap_backend *backend, const char *scratch,
                          ilap_error *error);
    /* What else a result depends on, beside the runtime's own file. */
    const char *(*describe_environment)(ilap_arena *arena, const ilap_backend *backend);
    /* `inferlap devices` tries each listed device in a worker of its own, by this setting. */
    const ilap_setting *probe_setting;

    /* For a remote engine. Its adapter's `list_devices` waits for the server, and notes what it
     * learnt. This gives the model its signature, and what later workers need, from those notes as
     * "KEY=VALUE". */
    bool (*read_notes)(ilap_arena *arena, const ilap_strings *notes, ilap_model *model,
                       ilap_error *error);

    /* The worker's program among inferlap's own files, if not the usual one. */
    const char *worker;
    /* Adds what goes before that program, variables, and "NAME=VALUE" settings for the adapter. In
     * a worker that only lists devices, the variant has no model. */
    void (*start_worker)(ilap_arena *arena, const struct ilap_variant *variant,
                         ilap_command *command, ilap_strings *settings);
    /* Adds to the record's placement, if the fact names a file that shows it. True if it did. */
    bool (*read_placement)(ilap_arena *arena, const struct ilap_fact *fact,
                           struct ilap_variant_record *record);
    /* That of its profiler's file, if not the one in adapter.h. */
    const struct ilap_timeline_format *timeline_format;
    void (*add_warnings)(struct ilap_result *result, const struct ilap_variant *variant,
                         const struct ilap_variant_result *measured);
    const char *how_to_add_phases;        /* if not through adapter.h */
    const struct ilap_importer *importer; /* reads the files that its own benchmark saves */
    const struct ilap_tuning *tuning;     /* see plan/offers.h */
} ilap_engine;

typedef ILAP_LIST(const ilap_engine *) ilap_engine_list;
/* In the order that they were added. */
extern ilap_engine_list ilap_engines;

/* Adds its formats and its settings too. */
void ilap_add_engine(const ilap_engine *engine);
bool ilap_engine_loads(const ilap_engine *engine, const ilap_file_format *format);
/* The first that runs models of this format. */
const ilap_engine *ilap_engine_for(const ilap_file_format *format);
bool ilap_setting_applies(const ilap_setting *setting, const ilap_engine *engine);
