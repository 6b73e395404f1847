#include "discovery/places.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "core/platform/files.h"
#include "core/platform/layout.h"
#include "core/platform/process.h"
#include "core/platform/system.h"
#include "native.h"

static void add(ilap_arena *arena, ilap_strings *prefixes, const char *prefix) {
    if (prefix && ilap_is_folder(prefix))
        ilap_push_unique(arena, prefixes, ilap_path_resolve(arena, prefix));
}

const char *ilap_own_folder(ilap_arena *arena) {
    const char *program = ilap_own_path(arena);
    return program ? ilap_path_folder(arena, program) : "/";
}

/* On Windows an installation's python.exe is at its top. */
const char *ilap_prefix_of_program(ilap_arena *arena, const char *program) {
    const char *folder = ilap_path_folder(arena, program);
    return ilap_glob_packages(arena, folder, ".").count ? folder
                                                        : ilap_path_join(arena, folder, "..");
}

ilap_strings ilap_glob_packages(ilap_arena *arena, const char *prefix, const char *pattern) {
    ilap_strings all = {0};
    ILAP_EACH_NAME (packages, ilap_layout.package_folders) {
        ilap_strings found = ilap_glob(arena, prefix, ilap_path_join(arena, *packages, pattern));
        ILAP_EACH (path, &found) ILAP_PUSH(arena, &all, *path);
    }
    return all;
}

const char *ilap_program_in(ilap_arena *arena, const char *prefix, const char *name) {
    return ilap_find_program(
        arena, ilap_format(arena, "%s/%s/%s", prefix, ilap_layout.program_folder, name));
}

/* A version manager's shim is a script, and only running it shows which Python it stands for. */
static const char *python_prefix(ilap_arena *arena) {
    const char *python = ilap_find_program(arena, ilap_path_name(ilap_layout.interpreters[0])),
               *output;
    if (!python) return NULL;
    const char *folder = ilap_path_folder(arena, python);
    if (!ilap_ends_with(folder, "/shims")) return ilap_prefix_of_program(arena, python);
    const char *arguments[] = {python, "-I", "-c", "import sys; print(sys.prefix)"};
    ilap_command command = {.arguments = {arguments, ILAP_COUNT(arguments), 0}};
    ilap_error ignored;
    return ilap_process_run(arena, &command, &output, &ignored) ? ilap_trim(arena, output) : NULL;
}

ilap_strings ilap_usual_prefixes(ilap_arena *arena) {
    ilap_strings prefixes = {0}, system = ilap_system_prefixes(arena);
    const char *own = ilap_own_folder(arena), *home = getenv(ILAP_HOME_VARIABLE);
    add(arena, &prefixes, getenv("VIRTUAL_ENV"));
    add(arena, &prefixes, getenv("CONDA_PREFIX"));
    if (ilap_equal(ilap_path_name(own), ilap_layout.program_folder))
        add(arena, &prefixes, ilap_path_folder(arena, own));
    add(arena, &prefixes, python_prefix(arena));
    if (home) add(arena, &prefixes, ilap_path_join(arena, home, ".local"));
    add(arena, &prefixes, ilap_path_join(arena, own, "venv"));
    ILAP_EACH (prefix, &system) add(arena, &prefixes, *prefix);
    return prefixes;
}

const char *ilap_own_file(ilap_arena *arena, const char *name, ilap_error *error) {
    static const char *const layouts[] = {"libexec/inferlap", "../libexec/inferlap"};
    const char *own = ilap_own_folder(arena);
    for (size_t i = 0; i < ILAP_COUNT(layouts); i++) {
        const char *path = ilap_format(arena, "%s/%s/%s", own, layouts[i], name);
        if (ilap_is_file(path) || ilap_is_folder(path)) return path;
    }
    ilap_error_set(error, "inferlap's own %s is missing from %s/%s", name, own, layouts[0]);
    ilap_error_hint(error, "Link to the program instead of copying it, or use 'cmake --install'.");
    return NULL;
}

const char *ilap_find_worker(ilap_arena *arena, const char *name, ilap_error *error) {
    return ilap_own_file(
        arena, name ? name : ilap_format(arena, "inferlap-worker%s", ilap_layout.program_suffix),
        error);
}

const char *ilap_interpreter_in(ilap_arena *arena, const char *prefix) {
    ILAP_EACH_NAME (name, ilap_layout.interpreters)
        if (ilap_is_file(ilap_path_join(arena, prefix, *name)))
            return ilap_path_join(arena, prefix, *name);
    return NULL;
}

const char *ilap_locate_interpreter(ilap_arena *arena, const char *where) {
    if (ilap_is_folder(where) && ilap_interpreter_in(arena, where))
        return ilap_interpreter_in(arena, where);
    return ilap_is_file(where) ? where : ilap_find_program(arena, where);
}
