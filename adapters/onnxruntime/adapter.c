#include "values.h"

#include <stdlib.h>

typedef struct {
    OrtSession *session;
    OrtMemoryInfo *memory;
    size_t input_count, output_count;
    const char **input_names;
    char **output_names;
    OrtValue **inputs, **outputs;
} model;

static int start(const ilap_host *host) { return !ort_load(host); }

static void release_values(OrtValue **values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (values[i]) ort.ReleaseValue(values[i]);
        values[i] = NULL;
    }
}

static void close_model(void *state) {
    model *m = state;
    release_values(m->outputs, m->output_count);
    release_values(m->inputs, m->input_count);
    for (size_t i = 0; i < m->output_count; i++)
        if (m->output_names[i]) ort_check(ort.AllocatorFree(ort.allocator, m->output_names[i]), "");
    if (m->memory) ort.ReleaseMemoryInfo(m->memory);
    if (m->session) ort.ReleaseSession(m->session);
    ort.ReleaseEnv(ort.env);
    free((void *)m->input_names);
    free((void *)m->output_names);
    free((void *)m->inputs);
    free((void *)m->outputs);
    free(m);
}

static int open_model(const ilap_host *host, const char *path, void **state) {
    const char *failure = "ONNX Runtime cannot load the model";
    model *m = *state = ort_allocate(1, sizeof *m);
    OrtSessionOptions *options = NULL;
    bool opened = ort_check(ort.CreateSessionOptions(&options), failure) &&
                  ort_check(ort.SetIntraOpNumThreads(
                                options, (int)strtol(host->setting("threads", 0), NULL, 10)),
                            failure) &&
                  ort_check(ort.CreateSession(ort.env, path, options, &m->session), failure);
    if (options) ort.ReleaseSessionOptions(options);
    if (!opened) close_model(m);
    return !opened;
}

static bool list_outputs(model *m) {
    const char *failure = "ONNX Runtime cannot list the outputs";
    size_t count;
    if (!ort_check(ort.SessionGetOutputCount(m->session, &count), failure)) return false;
    m->output_names = (char **)ort_allocate(count, sizeof *m->output_names);
    m->outputs = (OrtValue **)ort_allocate(count, sizeof *m->outputs);
    m->output_count = count;
    for (size_t i = 0; i < count; i++)
        if (!ort_check(ort.SessionGetOutputName(m->session, i, ort.allocator, &m->output_names[i]),
                       failure))
            return false;
    return true;
}

static int bind(void *state, const ilap_tensor *inputs, size_t count) {
    model *m = state;
    m->input_names = (const char **)ort_allocate(count, sizeof *m->input_names);
    m->inputs = (OrtValue **)ort_allocate(count, sizeof *m->inputs);
    m->input_count = count;
    if (!ort_check(ort.CreateCpuMemoryInfo(ORT_DEVICE_ALLOCATOR, ORT_MEMORY_DEFAULT, &m->memory),
                   "ONNX Runtime cannot take inputs"))
        return 1;
    for (size_t i = 0; i < count; i++) {
        m->input_names[i] = inputs[i].name;
        if (!ort_wrap_tensor(&inputs[i], m->memory, &m->inputs[i])) return 1;
    }
    return !list_outputs(m);
}

/* As in a user's loop, each call allocates its outputs and frees the last call's. */
static int run(void *state) {
    model *m = state;
    release_values(m->outputs, m->output_count);
    return !ort_check(ort.Run(m->session, NULL, m->input_names, (const OrtValue *const *)m->inputs,
                              m->input_count, (const char *const *)m->output_names, m->output_count,
                              m->outputs),
                      "a call failed");
}

const ilap_adapter *ilap_adapter_entry(void) {
    static const ilap_adapter adapter = {
        .size = sizeof adapter,
        .start = start,
        .open = open_model,
        .bind = bind,
        .run = run,
        .close = close_model,
    };
    return &adapter;
}
