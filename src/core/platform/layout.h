/* Where each system keeps software, and what it calls it. The lists end with NULL. */
#pragma once

#include <stdbool.h>

#include "core/base/arena.h"

typedef struct ilap_system_layout {
    const char *program_suffix;
    bool shell_expands_wildcards;

    /* Below an environment or a prefix. Some are patterns. */
    const char *program_folder;
    const char *const *interpreters, *const *package_folders, *const *library_folders;
    /* Below the folder of one of NVIDIA's wheels. */
    const char *const *nvidia_library_folders;
    /* Patterns for a library's file, best first. Each %s is its bare name, such as "llama". */
    const char *const *library_names;

    /* For an adapter that is compiled on the user's machine. */
    const char *const *compiler_flags, *const *linker_flags;
    bool has_run_paths;
    const char *how_to_get_compiler;
} ilap_system_layout;

extern const ilap_system_layout ilap_layout;

#define ILAP_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define ILAP_EACH_NAME(name, names) for (const char *const *name = (names); *name; name++)

/* The prefixes that are the whole machine's. Some may not exist. */
ilap_strings ilap_system_prefixes(ilap_arena *arena);
/* The folders that the user has put on the loader's path. */
ilap_strings ilap_loader_folders(ilap_arena *arena);
/* For what can be made again; NULL if there is none. XDG_CACHE_HOME outranks it. */
const char *ilap_system_cache_folder(ilap_arena *arena);
