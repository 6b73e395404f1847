#include "discovery/library.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "core/platform/files.h"
#include "core/platform/process.h"
#include "discovery/places.h"

bool ilap_is_library_of(const ilap_library *kind, const char *path) {
    const char *name = ilap_path_name(path);
    return ilap_starts_with(name, kind->file) && name[strlen(kind->file)] == '.';
}

/* The plain name is the one that the build means to be used. Failing that, the shortest. */
static const char *library_in(ilap_arena *arena, const ilap_library *kind, const char *folder,
                              const char *below) {
    static const char *const endings[] = {".so", ".dylib", ".so.*", ".*.dylib"};
    for (size_t i = 0; i < ILAP_COUNT(endings); i++) {
        const char *pattern = ilap_format(arena, "%s/%s%s", below, kind->file, endings[i]);
        ilap_strings found = ilap_glob(arena, folder, pattern);
        ILAP_EACH (path, &found)
            if (ilap_is_file(*path)) return ilap_path_resolve(arena, *path);
    }
    return NULL;
}

/* Python packages come first: where an environment has both, that is the one its programs use. */
static void search_prefix(ilap_arena *arena, const ilap_library *kind, const char *prefix,
                          ilap_strings *found) {
    static const char *const package_folders[] = {"lib*/python3*/*-packages", "*-packages", "."};
    static const char *const library_folders[] = {".",  "capi", "lib", "lib64", "lib/*-linux-gnu*",
                                                  "bin"};
    for (size_t i = 0; i < ILAP_COUNT(package_folders) + ILAP_COUNT(library_folders); i++) {
        const char *below = i < ILAP_COUNT(package_folders)
                                ? ilap_path_join(arena, package_folders[i], kind->packaged)
                                : library_folders[i - ILAP_COUNT(package_folders)];
        const char *library = library_in(arena, kind, prefix, below);
        if (library) ilap_push_unique(arena, found, library);
    }
}

static const char *search_build_tree(ilap_arena *arena, const ilap_library *kind,
                                     const char *tree) {
    static const char *const folders[] = {
        "Release", "RelWithDebInfo", "*/Release", "build/*/Release", "build/*/RelWithDebInfo",
        "build",   "build/bin",      "build/lib", "build*/bin",      "build*/src",
        "src",     "build/*/*"};
    const char *library = NULL;
    for (size_t i = 0; !library && i < ILAP_COUNT(folders); i++)
        library = library_in(arena, kind, tree, folders[i]);
    return library;
}

ilap_strings ilap_list_libraries(ilap_arena *arena, const ilap_library *kind) {
    ilap_strings found = {0}, prefixes = ilap_usual_prefixes(arena);
    const char *loader_path = getenv("LD_LIBRARY_PATH");
    ilap_strings folders = ilap_split(arena, loader_path ? loader_path : "", ':');
    size_t active = (size_t)(getenv("VIRTUAL_ENV") != NULL) + (getenv("CONDA_PREFIX") != NULL);
    for (size_t i = 0; i <= prefixes.count; i++) {
        if (i == ILAP_MIN(active, prefixes.count))
            ILAP_EACH (folder, &folders) {
                const char *library = **folder ? library_in(arena, kind, *folder, ".") : NULL;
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
    return found;
}

const char *ilap_find_library(ilap_arena *arena, const ilap_library *kind, const char *where,
                              ilap_error *error) {
    ilap_strings found = {0};
    if (!where) {
        found = ilap_list_libraries(arena, kind);
        if (found.count) return found.items[0];
        ilap_error_set(error, "found no %s library in the active environment or on the system",
                       kind->name);
    } else if (ilap_is_file(where) && !ilap_starts_with(ilap_path_name(where), "python") &&
               !(kind->program_prefix &&
                 ilap_starts_with(ilap_path_name(where), kind->program_prefix))) {
        return ilap_path_resolve(arena, where);
    } else if (ilap_is_file(where) || ilap_is_folder(where)) {
        const char *prefix = ilap_is_file(where)
                                 ? ilap_path_join(arena, ilap_path_folder(arena, where), "..")
                                 : where;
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
