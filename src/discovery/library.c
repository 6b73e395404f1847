#include "discovery/library.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "core/platform/files.h"
#include "core/platform/layout.h"
#include "core/platform/process.h"
#include "discovery/places.h"
#include "native.h"

static const char *pattern_for(ilap_arena *arena, const char *form, const char *file) {
    return ilap_format(arena, form, file + strlen("lib"));
}

bool ilap_is_library_of(const ilap_library *kind, const char *path) {
    const char *name = ilap_path_name(path);
    ilap_arena arena = {0};
    bool is_named = ilap_starts_with(name, kind->file) && name[strlen(kind->file)] == '.';
    ILAP_EACH_NAME (form, ilap_layout.library_names)
        is_named |= !kind->is_module && fnmatch(pattern_for(&arena, *form, kind->file), name,
                                                ILAP_FILE_NAME_MATCH) == 0;
    ilap_arena_free(&arena);
    return is_named;
}

/* The plain name is the one that the build means to be used. Failing that, the shortest. */
const char *ilap_library_below(ilap_arena *arena, const char *folder, const char *below,
                               const char *file) {
    ILAP_EACH_NAME (form, ilap_layout.library_names) {
        ilap_strings found =
            ilap_glob(arena, folder, ilap_path_join(arena, below, pattern_for(arena, *form, file)));
        ILAP_EACH (path, &found)
            if (ilap_is_file(*path)) return *path;
    }
    return NULL;
}

static const char *library_in(ilap_arena *arena, const ilap_library *kind, const char *folder,
                              const char *below) {
    const char *path = ilap_library_below(arena, folder, below, kind->file);
    return path ? ilap_path_resolve(arena, path) : NULL;
}

static bool can_import(ilap_arena *arena, const char *interpreter, const char *module) {
    const char *arguments[] = {interpreter, "-c",
                               "import importlib.util, sys; del sys.path[0]; "
                               "sys.exit(not importlib.util.find_spec(sys.argv[1]))",
                               module},
               *output;
    ilap_error ignored;
    return interpreter &&
           ilap_process_run(arena,
                            &(ilap_command){.arguments = {arguments, ILAP_COUNT(arguments), 0}},
                            &output, &ignored);
}

/* No link to an interpreter is followed, since a virtual environment goes by the link's place. */
static ilap_strings list_interpreters(ilap_arena *arena, const ilap_library *kind, size_t most) {
    ilap_strings found = {0}, prefixes = ilap_usual_prefixes(arena);
    ILAP_EACH (prefix, &prefixes) {
        const char *interpreter = ilap_interpreter_in(arena, *prefix);
        if (found.count < most && can_import(arena, interpreter, kind->file))
            ILAP_PUSH(arena, &found, interpreter);
    }
    return found;
}

static const char *find_interpreter(ilap_arena *arena, const ilap_library *kind, const char *where,
                                    ilap_error *error) {
    const char *named = where ? ilap_locate_interpreter(arena, where) : NULL;
    ilap_strings usual = where ? (ilap_strings){0} : list_interpreters(arena, kind, 1);
    if (usual.count) return usual.items[0];
    if (can_import(arena, named, kind->file)) return ilap_path_absolute(arena, named);
    if (where)
        ilap_error_set(error, "%s is no Python environment that has %s", where, kind->file);
    else
        ilap_error_set(error,
                       "found no Python that has %s, in the active environment or on the system",
                       kind->file);
    ilap_error_hint(error, "%s", kind->remedy);
    return NULL;
}

/* Python packages come first: where an environment has both, that is the one its programs use. */
static void search_prefix(ilap_arena *arena, const ilap_library *kind, const char *prefix,
                          ilap_strings *found) {
    ilap_strings places = {0};
    ILAP_EACH_NAME (packages, ilap_layout.package_folders)
        ILAP_PUSH(arena, &places, ilap_path_join(arena, *packages, kind->packaged));
    ILAP_PUSH(arena, &places, ilap_path_join(arena, "*-packages", kind->packaged));
    ILAP_EACH_NAME (folder, ILAP_NAMES(kind->packaged, ".", "capi"))
        ILAP_PUSH(arena, &places, *folder);
    ILAP_EACH_NAME (folder, ilap_layout.library_folders) ILAP_PUSH(arena, &places, *folder);
    ILAP_EACH_NAME (folder, ILAP_NAMES("libs", "runtime/lib/*")) ILAP_PUSH(arena, &places, *folder);
    ILAP_EACH (below, &places) {
        const char *library = library_in(arena, kind, prefix, *below);
        if (library) ilap_push_unique(arena, found, library);
    }
}

static const char *search_build_tree(ilap_arena *arena, const ilap_library *kind,
                                     const char *tree) {
    static const char *const folders[] = {"Release",
                                          "RelWithDebInfo",
                                          "*/Release",
                                          "build/*/Release",
                                          "build/*/RelWithDebInfo",
                                          "build",
                                          "build/bin",
                                          "build/lib",
                                          "build*/bin",
                                          "build*/src",
                                          "src",
                                          "build/*/*",
                                          "build/*/Release/Release"};
    const char *library = NULL;
    for (size_t i = 0; !library && i < ILAP_COUNT(folders); i++)
        library = library_in(arena, kind, tree, folders[i]);
    return library;
}

ilap_strings ilap_list_libraries(ilap_arena *arena, const ilap_library *kind) {
    if (kind->is_module) return list_interpreters(arena, kind, SIZE_MAX);
    ilap_strings found = {0}, prefixes = ilap_usual_prefixes(arena);
    ilap_strings folders = ilap_loader_folders(arena);
    size_t active = (size_t)(getenv("VIRTUAL_ENV") != NULL) + (getenv("CONDA_PREFIX") != NULL);
    for (size_t i = 0; i <= prefixes.count; i++) {
        if (i == ILAP_MIN(active, prefixes.count))
            ILAP_EACH (folder, &folders) {
                const char *library = library_in(arena, kind, *folder, ".");
                if (library) ilap_push_unique(arena, &found, library);
            }
        if (i < prefixes.count) search_prefix(arena, kind, prefixes.items[i], &found);
    }
    const char *program = kind->program ? ilap_find_program(arena, kind->program) : NULL;
    if (program)
        search_prefix(
            arena, kind,
            ilap_path_join(arena, ilap_path_folder(arena, ilap_path_resolve(arena, program)), ".."),
            &found);
    /* Homebrew links the program's prefix and its libraries' prefixes into one. */
    if (program && !found.count)
        search_prefix(arena, kind, ilap_path_folder(arena, ilap_path_folder(arena, program)),
                      &found);
    return found;
}

const char *ilap_find_library(ilap_arena *arena, const ilap_library *kind, const char *where,
                              ilap_error *error) {
    ilap_strings found = {0};
    if (kind->is_module) return find_interpreter(arena, kind, where, error);
    if (!where) {
        found = ilap_list_libraries(arena, kind);
        if (found.count) return found.items[0];
        ilap_error_set(error, "found no %s library in the active environment or on the system",
                       kind->name);
    } else if (ilap_is_file(where) && fnmatch("python*", ilap_path_name(where), 0) != 0 &&
               !(kind->program_prefix &&
                 ilap_starts_with(ilap_path_name(where), kind->program_prefix))) {
        return ilap_path_resolve(arena, where);
    } else if (ilap_is_file(where) || ilap_is_folder(where)) {
        const char *prefix = ilap_is_file(where) ? ilap_prefix_of_program(arena, where) : where;
        search_prefix(arena, kind, prefix, &found);
        const char *library = found.count ? found.items[0] : search_build_tree(arena, kind, prefix);
        if (library) return library;
        ilap_error_set(error, "--runtime %s holds no %s library", where, kind->file);
    } else {
        ilap_error_set(error, "--runtime %s does not exist", where);
        return NULL;
    }
    ilap_error_hint(error, "%s", kind->remedy);
    return NULL;
}

const char *ilap_wheel_version(ilap_arena *arena, const ilap_library *kind, const char *library) {
    if (!kind->distribution) return NULL;
    ilap_strings found = ilap_glob(arena, ilap_path_folder(arena, library),
                                   ilap_format(arena, "../%s*-*.dist-info", kind->distribution));
    const char *version = found.count ? strchr(ilap_path_name(found.items[0]), '-') + 1 : NULL;
    return version ? ilap_strndup(arena, version, strlen(version) - strlen(".dist-info")) : NULL;
}
