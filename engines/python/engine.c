#include "engines/python/engine.h"

#include <ctype.h>
#include <string.h>

#include "core/base/text.h"
#include "discovery/places.h"
#include "plan/variant.h"
#include "plan/variant_settings.h"

const ilap_setting ilap_python_setting = ILAP_SETTING(
    "python", "PATH",
    "the interpreter, or its environment (default: the active environment, then the PATH)",
    .traits = ILAP_PER_VARIANT | ILAP_MAY_BE_PATH, .engine_traits = ILAP_RUNS_IN_PYTHON);

static const ilap_setting *const setting_list[] = {
    &ilap_python_setting, &ilap_param_setting,
    ILAP_LISTED("wrap", "PHASE=ATTRIBUTE",
                "make a phase of a method of what load returned; dotted paths work",
                .traits = ILAP_PER_VARIANT | ILAP_KEYED | ILAP_JOINS, .engine = &ilap_python),
    NULL};
static const ilap_setting_group settings = {"Python and C targets", ILAP_SECTION_TARGETS,
                                            setting_list, "python"};

static const char *locate(ilap_arena *arena, const char *where) {
    if (where) return ilap_locate_interpreter(arena, where);
    ilap_strings prefixes = ilap_usual_prefixes(arena);
    ILAP_EACH (prefix, &prefixes)
        if (ilap_interpreter_in(arena, *prefix)) return ilap_interpreter_in(arena, *prefix);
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

/* `where` is a program, a name on the PATH, or an environment. A link is not followed, since a
 * virtual environment goes by the link's place. */
static const char *find_interpreter(ilap_arena *arena, const char *where, ilap_error *error) {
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

static bool is_script(const char *path, ilap_bytes file) {
    return ilap_ends_with(path, ".py") &&
           (!memchr(file.data, 0, file.size) || file.data[0] >= 0xFE);
}

static bool check_encoding(ilap_arena *arena, ilap_model *model, ilap_bytes file,
                           ilap_error *error) {
    (void)arena, (void)model;
    if (!memchr(file.data, 0, file.size)) return true;
    ilap_error_set(error, "is UTF-16, which Python cannot read");
    return ILAP_HINT(error, "Save it as UTF-8.");
}

static const ilap_file_format script = {.name = "a Python target",
                                        .suffix = ".py",
                                        .target = "python",
                                        .has_functions = true,
                                        .recognises = is_script,
                                        .read = check_encoding};

/* Its packages, whose folders have their versions in their names. */
const char *ilap_list_python_packages(ilap_arena *arena, const ilap_backend *backend) {
    ilap_strings packages = ilap_glob_packages(
        arena, ilap_prefix_of_program(arena, backend->library.path), "*.dist-info");
    /* An environment's lib64 is often a link to its lib. */
    ilap_strings names = {0};
    ILAP_EACH (package, &packages) ilap_push_unique(arena, &names, ilap_path_name(*package));
    return ilap_join(arena, &names, " ");
}

/* A script that ignores ctx.threads should still not be labelled with a count that it lacks. */
static void limit_thread_pools(ilap_arena *arena, const ilap_assignments *given,
                               ilap_strings *environment) {
    static const char *const variables[] = {"OMP_NUM_THREADS", "MKL_NUM_THREADS",
                                            "OPENBLAS_NUM_THREADS"};
    const ilap_assignment *threads = ilap_lookup(given, &ilap_threads_setting);
    for (size_t i = 0; threads->source != ILAP_FROM_DEFAULT && i < ILAP_COUNT(variables); i++)
        if (!ilap_pairs_find(environment, variables[i]))
            ILAP_PUSH(arena, environment, ilap_format(arena, "%s=%s", variables[i], threads->text));
}

static void start_worker(ilap_arena *arena, const ilap_variant *variant, ilap_command *command,
                         ilap_strings *pairs) {
    const ilap_model *model = variant->model;
    ILAP_PUSH(arena, &command->arguments, variant->backend.library.path);
    limit_thread_pools(arena, &variant->settings, &command->environment);
    ILAP_PUSH(arena, pairs, ilap_format(arena, "script=%s", model->file.path));
    if (model->function)
        ILAP_PUSH(arena, pairs, ilap_format(arena, "function=%s", model->function));
}

void ilap_start_python_driver(ilap_arena *arena, const ilap_variant *variant, ilap_command *command,
                              ilap_strings *pairs) {
    ILAP_PUSH(arena, &command->arguments, variant->backend.library.path);
    ILAP_PUSH(arena, &command->environment,
              ilap_format(arena, "INFERLAP_WORKER_DRIVER=%s", variant->backend.engine->name));
    if (variant->model)
        ILAP_PUSH(arena, pairs, ilap_format(arena, "model=%s", variant->model->file.path));
}

const ilap_engine ilap_python = {.name = "python",
                                 .formats = {&script},
                                 .settings = &settings,
                                 .traits = ILAP_RUNS_USER_CODE | ILAP_RUNS_IN_PYTHON |
                                           ILAP_TAKES_TENSORS | ILAP_TAKES_REQUESTS |
                                           ILAP_TAKES_DEVICE | ILAP_UNWINDS,
                                 .location = &ilap_python_setting,
                                 .find = find_interpreter,
                                 .adapter = "python.so",
                                 .describe_environment = ilap_list_python_packages,
                                 .worker = "python/launch.py",
                                 .start_worker = start_worker,
                                 .how_to_add_phases = "Use ctx.phase(), or --wrap PHASE=METHOD."};
