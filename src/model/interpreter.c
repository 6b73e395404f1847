#include "model/interpreter.h"

#include "model/places.h"
#include "platform/files.h"
#include "platform/process.h"

#include <ctype.h>
#include <string.h>

static const char *interpreter_in(ilap_arena *arena, const char *prefix) {
    static const char *const names[] = {"bin/python3", "bin/python"};
    for (size_t i = 0; i < ILAP_COUNT(names); i++)
        if (ilap_is_file(ilap_path_join(arena, prefix, names[i])))
            return ilap_path_join(arena, prefix, names[i]);
    return NULL;
}

static const char *locate(ilap_arena *arena, const char *where) {
    if (where && ilap_is_folder(where) && interpreter_in(arena, where))
        return interpreter_in(arena, where);
    if (where)
        return ilap_is_file(where)  ? where
               : strchr(where, '/') ? NULL
                                    : ilap_find_program(arena, where);
    ilap_strings prefixes = ilap_usual_prefixes(arena);
    ILAP_EACH (prefix, &prefixes)
        if (interpreter_in(arena, *prefix)) return interpreter_in(arena, *prefix);
    return NULL;
}

static bool try_interpreter(ilap_arena *arena, const char *path, ilap_error *error) {
    const char *arguments[] = {path, "-S", "-c",
                               "import sys; v = sys.version_info; print('python %d.%d' % v[:2]); "
                               "print('new enough' * (v >= (3, 9))); import ctypes; ctypes.PyDLL"};
    const char *output;
    bool ran = ilap_process_run(
        arena, &(ilap_command){.arguments = {arguments, ILAP_COUNT(arguments), 0}}, &output, error);
    const char *version = strstr(output, "python ");
    if (!version || !isdigit((unsigned char)version[7]))
        return ILAP_FAIL(error, "%s does not run as a Python interpreter%s%.*s", path,
                         *output ? ": " : "", (int)strcspn(output, "\n"), output);
    if (!strstr(output, "new enough"))
        return ILAP_FAIL(error, "%s is %.*s, and a target needs 3.9 or newer", path,
                         (int)strcspn(version, "\n"), version);
    return ran ||
           ILAP_FAIL(error, "%s is not CPython with its ctypes module, which a target needs", path);
}

const char *ilap_find_interpreter(ilap_arena *arena, const char *where, ilap_error *error) {
    const char *path = locate(arena, where);
    if (!path && where)
        ilap_error_set(error, "--python %s is neither an interpreter nor an environment with one",
                       where);
    if (!path && !where) ilap_error_set(error, "found no Python interpreter");
    if (path) path = ilap_path_absolute(arena, path);
    if (path && try_interpreter(arena, path, error)) return path;
    ilap_error_hint(error, "Name an interpreter or its environment with --python.");
    return NULL;
}
