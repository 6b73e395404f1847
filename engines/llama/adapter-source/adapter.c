#include "answer.h"
#include "load.h"
#include "tokenize.h"
#include "workload.h"

#include <limits.h>
#include <stdlib.h>

typedef struct {
    loaded_model loaded;
    workload work;
    timeline profile; /* has a file in a worker that profiles */
    char profile_path[PATH_MAX];
} model;

static int start(const ilap_host *given) {
    host = given;
    /* On an abort ggml would otherwise start a debugger. */
    setenv("GGML_NO_BACKTRACE", "1", 0);
    host->runtime("llama.cpp", setting("runtime_version"));
    capture_log();
    if (!load_backends()) return 1;
    llama_backend_init();
    set_backend_error_aside();
    llama_numa_init(setting_is("numa", "distribute") ? GGML_NUMA_STRATEGY_DISTRIBUTE
                    : setting_is("numa", "isolate")  ? GGML_NUMA_STRATEGY_ISOLATE
                    : setting_is("numa", "numactl")  ? GGML_NUMA_STRATEGY_NUMACTL
                                                     : GGML_NUMA_STRATEGY_DISABLED);
    return 0;
}

static void close_model(void *state) {
    model *m = state;
    if (m->profile.file) close_timeline(&m->profile);
    free_workload(&m->work);
    unload(&m->loaded);
    llama_backend_free();
    free(m);
}

static size_t count_tokens(const token_test *test) {
    return test->depth + test->prompt + test->generated;
}

static void close_stream(void *state) {
    model *m = state;
    free_workload(&m->work);
    unload_context(&m->loaded);
    free(m);
}

static int open_stream(void *first_state, void **state) {
    model *m = *state = allocate(1, sizeof *m);
    m->work.test = plan_token_test();
    bool opened = load_beside(&((const model *)first_state)->loaded, count_tokens(&m->work.test),
                              &m->loaded) &&
                  prepare_workload(&m->work, m->loaded.context);
    if (!opened) close_stream(m);
    return !opened;
}

static int open_model(const ilap_host *given, const char *path, void **state) {
    (void)given;
    model *m = *state = allocate(1, sizeof *m);
    m->work.test = plan_token_test();
    bool opened = load(path, count_tokens(&m->work.test), &m->loaded) &&
                  prepare_workload(&m->work, m->loaded.context);
    stop_reading_log();
    if (opened && host->mode() == ILAP_MODE_PROFILE) {
        snprintf(m->profile_path, sizeof m->profile_path, "%s/nodes.json", host->folder());
        opened = open_timeline(&m->profile, m->profile_path);
    }
    if (!opened) close_model(m);
    return !opened;
}

static int bind(void *state, const ilap_tensor *inputs, size_t count) {
    return count && !take_prompt(&((model *)state)->work.test, inputs);
}

static int reset(void *state) {
    model *m = state;
    write_call(&m->profile);
    return !reset_workload(&m->work);
}

static bool run_watched(model *m, timeline *line) {
    start_call(line);
    m->loaded.watching = line;
    bool sound = run_workload(&m->work);
    m->loaded.watching = NULL;
    end_call(line);
    return sound;
}

static int run(void *state) {
    model *m = state;
    return !(m->profile.file ? run_watched(m, &m->profile) : run_workload(&m->work));
}

static int write_profile(void *state, const char *path) {
    model *m = state;
    return !(close_timeline(&m->profile) &&
             (rename(m->profile_path, path) == 0 || fail(NULL, "cannot write %s", path)));
}

static int describe(void *state) {
    const loaded_model *loaded = &((model *)state)->loaded;
    note_sharing("the weights, and each has a context");
    report_settings(loaded);
    report_placement(&loaded->weights.choice, loaded->weights.model);
    return 0;
}

static int read_outputs(void *state) {
    workload *work = &((model *)state)->work;
    return !(answers_as_server(work) ? report_answer(work) : report_outputs(work));
}

static int write_timeline(void *state, const char *path, size_t calls) {
    model *m = state;
    timeline line;
    if (!open_timeline(&line, path)) return 1;
    bool sound = true;
    for (size_t call = 1; sound && call <= calls; call++)
        sound = reset_workload(&m->work) && run_watched(m, &line);
    return !(close_timeline(&line) && sound);
}

static int list(void) {
    list_devices();
    return 0;
}

/* There is no `synchronize`: a run waits for the device after every token. */
const ilap_adapter *ilap_adapter_entry(void) {
    static const ilap_adapter adapter = {.size = sizeof adapter,
                                         .start = start,
                                         .open = open_model,
                                         .bind = bind,
                                         .reset = reset,
                                         .run = run,
                                         .describe = describe,
                                         .read_outputs = read_outputs,
                                         .timeline = write_timeline,
                                         .profile = write_profile,
                                         .list_devices = list,
                                         .tokenize = tokenize_texts,
                                         .open_stream = open_stream,
                                         .close_stream = close_stream,
                                         .close = close_model};
    return &adapter;
}
