#include "discovery/places.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "core/platform/files.h"
#include "core/platform/process.h"
#include "core/platform/system.h"

static void add(ilap_arena *arena, ilap_strings *prefixes, const char *prefix) {
    if (prefix && ilap_is_folder(prefix))
        ilap_push_unique(arena, prefixes, ilap_path_resolve(arena, prefix));
}

static const char *own_folder(ilap_arena *arena) {
    const char *program = ilap_own_path(arena);
    return program ? ilap_path_folder(arena, program) : "/";
}

/* A version manager's shim is a script, and only running it shows which Python it stands for. */
static const char *python_prefix(ilap_arena *arena) {
    const char *python = ilap_find_program(arena, "python3"), *output;
    if (!python) return NULL;
    const char *folder = ilap_path_folder(arena, python);
    if (!ilap_ends_with(folder, "/shims")) return ilap_path_folder(arena, folder);
    const char *arguments[] = {python, "-I", "-c", "import sys; print(sys.prefix)"};
    ilap_command command = {.arguments = {arguments, ILAP_COUNT(arguments), 0}};
    ilap_error ignored;
    return ilap_process_run(arena, &command, &output, &ignored) ? ilap_trim(arena, output) : NULL;
}

ilap_strings ilap_usual_prefixes(ilap_arena *arena) {
    static const char *const system[] = {"/usr/local", "/opt/homebrew", "/usr"};
    ilap_strings prefixes = {0};
    const char *own = own_folder(arena), *home = getenv("HOME");
    add(arena, &prefixes, getenv("VIRTUAL_ENV"));
    add(arena, &prefixes, getenv("CONDA_PREFIX"));
    if (ilap_ends_with(own, "/bin")) add(arena, &prefixes, ilap_path_folder(arena, own));
    add(arena, &prefixes, python_prefix(arena));
    if (home) add(arena, &prefixes, ilap_path_join(arena, home, ".local"));
    add(arena, &prefixes, ilap_path_join(arena, own, "venv"));
    for (size_t i = 0; i < ILAP_COUNT(system); i++) add(arena, &prefixes, system[i]);
    return prefixes;
}

const char *ilap_own_file(ilap_arena *arena, const char *name, ilap_error *error) {
    static const char *const layouts[] = {"libexec/inferlap", "../libexec/inferlap"};
    const char *own = own_folder(arena);
    for (size_t i = 0; i < ILAP_COUNT(layouts); i++) {
        const char *path = ilap_format(arena, "%s/%s/%s", own, layouts[i], name);
        if (ilap_is_file(path) || ilap_is_folder(path)) return path;
    }
    ilap_error_set(error, "inferlap's own %s is missing from %s/%s", name, own, layouts[0]);
    ilap_error_hint(error, "Link to the program instead of copying it, or use 'cmake --install'.");
    return NULL;
}

const char *ilap_interpreter_in(ilap_arena *arena, const char *prefix) {
    static const char *const names[] = {"bin/python3", "bin/python"};
    for (size_t i = 0; i < ILAP_COUNT(names); i++)
        if (ilap_is_file(ilap_path_join(arena, prefix, names[i])))
            return ilap_path_join(arena, prefix, names[i]);
    return NULL;
}

const char *ilap_locate_interpreter(ilap_arena *arena, const char *where) {
    if (ilap_is_folder(where) && ilap_interpreter_in(arena, where))
        return ilap_interpreter_in(arena, where);
    return ilap_is_file(where)  ? where
           : strchr(where, '/') ? NULL
                                : ilap_find_program(arena, where);
}
