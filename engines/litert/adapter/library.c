#include "library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { LRT_INVALID_ARGUMENT = 1 };

lrt_library lrt;

static FILE *kept_log;
static int real_stderr = -1;
static char log_text[1 << 16];

void lrt_keep_log(void) {
    fflush(stderr);
    kept_log = tmpfile();
    real_stderr = kept_log ? dup(STDERR_FILENO) : -1;
    if (real_stderr >= 0) dup2(fileno(kept_log), STDERR_FILENO);
}

static void read_log(void) {
    fflush(stderr);
    ssize_t size = kept_log ? pread(fileno(kept_log), log_text, sizeof log_text - 1, 0) : 0;
    log_text[size > 0 ? size : 0] = '\0';
}

void lrt_release_log(void) {
    read_log();
    if (real_stderr >= 0) dup2(real_stderr, STDERR_FILENO), close(real_stderr);
    if (kept_log) fclose(kept_log);
    kept_log = NULL;
    fputs(log_text, stderr);
}

void lrt_find_in_log(const char *mark, char *rest, size_t capacity) {
    read_log();
    const char *at = strstr(log_text, mark);
    at = at ? at + strlen(mark) : "";
    snprintf(rest, capacity, "%.*s", (int)strcspn(at, "\n"), at);
}

/* The first error that is more than a place in LiteRT's source. Further lines of one start with a
 * mark that is not ASCII. */
static void find_cause(char *cause, size_t capacity) {
    read_log();
    *cause = '\0';
    bool is_error = false;
    for (const char *line = log_text; *line && !*cause;
         line += strcspn(line, "\n"), line += *line == '\n') {
        is_error = strncmp(line, "ERROR: ", 7) == 0 || (is_error && (unsigned char)*line > '~');
        const char *text = line;
        while ((unsigned char)*text > '~' || *text == ' ') text++;
        if (strncmp(text, "ERROR: ", 7) == 0) text += 7;
        if (*text == '[') text += strcspn(text, "]\n"), text += strspn(text, "] ");
        if (is_error) snprintf(cause, capacity, "%.*s", (int)strcspn(text, "\n"), text);
    }
}

bool lrt_check(unsigned status, const char *failure) {
    if (!status) return true;
    char cause[1024];
    find_cause(cause, sizeof cause);
    if (!*cause)
        snprintf(cause, sizeof cause, "its status is %u%s", status,
                 status == LRT_INVALID_ARGUMENT && *setting("engine_option")
                     ? ", as when an --engine-option has a value that it does not take"
                     : "");
    if (strstr(log_text, "ustom allocation"))
        return fail("On the CPU, --engine tflite runs it in LiteRT's Interpreter.",
                    "%s: an output's size is computed in the call, which LiteRT's C interface "
                    "cannot handle",
                    failure);
    snprintf(lrt.last_failure, sizeof lrt.last_failure, "%s: %s", failure, cause);
    return fail(strstr(cause, "Select TensorFlow") || strstr(cause, "custom op")
                    ? "LiteRT has only its own operators. Convert the model without TensorFlow's "
                      "or custom ones."
                    : "--verbose shows LiteRT's own log.",
                "%s", lrt.last_failure);
}

bool lrt_load(void) {
    void *library = open_runtime();
    bool is_whole = library;
#define FIND(result, name, parameters)                                                             \
    is_whole = is_whole && find_symbol(library, #name, (void *)&lrt.name, "LiteRT 2.1.3 or later");
#define FIND_OPTIONAL(result, name, parameters)                                                    \
    find_optional_symbol(library, #name, (void *)&lrt.name);
    LRT_FUNCTIONS(FIND)
    if (!is_whole) return false;
    LRT_LISTING_FUNCTIONS(FIND_OPTIONAL)
    LRT_DELEGATION_FUNCTIONS(FIND_OPTIONAL)
    host->runtime("litert", setting("runtime_version"));
    /* It tells no version, so each change is known by a function that came or went with it. */
    lrt.is_before_2_1_6 = !dlsym(library, "LiteRtCreateModelFromFd");
    return !dlsym(library, "LiteRtCreateCpuOptions") ||
           fail("Run 'pip install --upgrade ai-edge-litert'.",
                "this LiteRT takes its options in an older form: inferlap needs 2.1.3 or later");
}

static LiteRtEnvOption text_option(unsigned tag, const char *text) {
    return (LiteRtEnvOption){tag, {LRT_TEXT, {.str_value = text}}};
}

bool lrt_start(int accelerators) {
    /* The GPU's accelerator is found only in the folder that is named. */
    static char folder[4096];
    snprintf(folder, sizeof folder, "%.*s",
             (int)(strrchr(setting("runtime"), '/') - setting("runtime")), setting("runtime"));
    LiteRtEnvOption options[4] = {
        text_option(LRT_RUNTIME_FOLDER, folder),
        {LRT_ACCELERATORS_TO_LOAD, {LRT_INTEGER, {.int_value = accelerators}}}};
    int count = 2;
    engine_option option;
    for (size_t i = 0; count < (int)COUNT(options) && read_engine_option(i, &option); i++) {
        if (strcmp(option.key, "dispatch_library_dir") == 0)
            options[count++] = text_option(LRT_DISPATCH_FOLDER, option.value);
        else if (strcmp(option.key, "compiler_plugin_dir") == 0)
            options[count++] = text_option(LRT_COMPILER_PLUGIN_FOLDER, option.value);
    }
    return lrt_check(lrt.LiteRtCreateEnvironment(count, options, &lrt.environment),
                     "LiteRT cannot start");
}

bool lrt_read_model(const char *path, LiteRtModel *model) {
    /* In 2.1.6 it gained its first argument, and kept its name. */
    unsigned (*without_environment)(const char *, LiteRtModel *);
    memcpy((void *)&without_environment, (void *)&lrt.LiteRtCreateModelFromFile,
           sizeof without_environment);
    return lrt_check(lrt.is_before_2_1_6
                         ? without_environment(path, model)
                         : lrt.LiteRtCreateModelFromFile(lrt.environment, path, model),
                     "LiteRT cannot read the model");
}
