#include "session.h"
#include "values.h"

#include <stdlib.h>

typedef struct {
    ort_session session;
    OrtMemoryInfo *host_memory, *device_memory;
    OrtIoBinding *binding; /* NULL without --io-binding */
    size_t input_count, output_count;
    const char **input_names;
    char **output_names;
    OrtValue **inputs, **outputs;
} model;

static int start(const ilap_host *given) {
    host = given;
    ort_prepare_environment();
    return !(ort_load() && ort_register_plugin());
}

static int list_devices(void) {
    const char *provider = host->setting("provider", 0);
    return !(provider && *provider ? ort_try_provider(provider) : ort_list_providers());
}

static void release_values(OrtValue **values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (values[i]) ort.ReleaseValue(values[i]);
        values[i] = NULL;
    }
}

static void close_stream(void *state) {
    model *m = state;
    if (m->binding) ort.ReleaseIoBinding(m->binding);
    release_values(m->outputs, m->output_count);
    release_values(m->inputs, m->input_count);
    for (size_t i = 0; i < m->output_count; i++)
        if (m->output_names[i]) ort_check(ort.AllocatorFree(ort.allocator, m->output_names[i]), "");
    if (m->host_memory) ort.ReleaseMemoryInfo(m->host_memory);
    if (m->device_memory) ort.ReleaseMemoryInfo(m->device_memory);

    free((void *)m->input_names);
    free((void *)m->output_names);
    free((void *)m->inputs);
    free((void *)m->outputs);
    free(m);
}

static void close_model(void *state) {
    OrtSession *session = ((model *)state)->session.handle;
    close_stream(state);
    if (session) ort.ReleaseSession(session);
    ort.ReleaseEnv(ort.env);
}

/* Any number of threads may run one session. */
static int open_stream(void *first_state, void **state) {
    model *m = *state = allocate(1, sizeof *m);
    m->session = ((const model *)first_state)->session;
    return 0;
}

static int open_model(const ilap_host *given, const char *path, void **state) {
    (void)given;
    model *m = *state = allocate(1, sizeof *m);
    if (ort_open_session(path, &m->session)) return 0;
    close_model(m);
    return 1;
}

static bool list_outputs(model *m) {
    const char *failure = "ONNX Runtime cannot list the outputs";
    size_t count;
    if (!ort_check(ort.SessionGetOutputCount(m->session.handle, &count), failure)) return false;
    m->output_names = (char **)allocate(count, sizeof *m->output_names);
    m->outputs = (OrtValue **)allocate(count, sizeof *m->outputs);
    m->output_count = count;
    for (size_t i = 0; i < count; i++)
        if (!ort_check(
                ort.SessionGetOutputName(m->session.handle, i, ort.allocator, &m->output_names[i]),
                failure))
            return false;
    return true;
}

static bool find_device_memory(model *m, const char *failure) {
    if (!ort_equal(m->session.provider.text, "cuda") &&
        !ort_equal(m->session.provider.text, "tensorrt"))
        return true;
    ort_options options = ort_read_options("provider_option");
    const char *device = ort_option(&options, "device_id");
    int id = device ? (int)strtol(device, NULL, 10) : 0;
    ort_free_options(&options);
    return ort_check(ort.CreateMemoryInfo("Cuda", ORT_DEVICE_ALLOCATOR, id, ORT_MEMORY_DEFAULT,
                                          &m->device_memory),
                     failure);
}

/* Inputs are copied to the device here, once for each request. Outputs are allocated by the first
 * run after that, and then reused; on a CUDA device they stay there. */
static bool make_binding(model *m) {
    const char *failure = "I/O binding failed";
    bool bound =
        m->binding || (find_device_memory(m, failure) &&
                       ort_check(ort.CreateIoBinding(m->session.handle, &m->binding), failure));
    for (size_t i = 0; bound && i < m->input_count; i++)
        bound = ort_check(ort.BindInput(m->binding, m->input_names[i], m->inputs[i]), failure);
    for (size_t i = 0; bound && i < m->output_count; i++)
        bound =
            ort_check(ort.BindOutputToDevice(m->binding, m->output_names[i],
                                             m->device_memory ? m->device_memory : m->host_memory),
                      failure);
    return bound && ort_check(ort.SynchronizeBoundInputs(m->binding), failure);
}

static bool prepare_to_bind(model *m, size_t count) {
    m->input_names = (const char **)allocate(count, sizeof *m->input_names);
    m->inputs = (OrtValue **)allocate(count, sizeof *m->inputs);
    m->input_count = count;
    return ort_check(
               ort.CreateCpuMemoryInfo(ORT_DEVICE_ALLOCATOR, ORT_MEMORY_DEFAULT, &m->host_memory),
               "ONNX Runtime cannot take inputs") &&
           list_outputs(m);
}

static int bind(void *state, const ilap_tensor *inputs, size_t count) {
    model *m = state;
    if (!m->inputs && !prepare_to_bind(m, count)) return 1;
    release_values(m->inputs, m->input_count);
    for (size_t i = 0; i < count; i++) {
        m->input_names[i] = inputs[i].name;
        if (!ort_wrap_tensor(&inputs[i], m->host_memory, &m->inputs[i])) return 1;
    }
    return ort_is_on("io_binding") && !make_binding(m);
}

/* As in a user's loop, each call allocates its outputs and frees the last call's. */
static bool run_unbound(model *m) {
    release_values(m->outputs, m->output_count);
    host->begin_phase("run");
    OrtStatus *status =
        ort.Run(m->session.handle, NULL, m->input_names, (const OrtValue *const *)m->inputs,
                m->input_count, (const char *const *)m->output_names, m->output_count, m->outputs);
    host->end_phase("run");
    return ort_check(status, "a call failed");
}

static int run(void *state) {
    model *m = state;
    if (!m->binding) return !run_unbound(m);
    const char *failure = "a call with I/O binding failed";
    host->begin_phase("run");
    bool sound = ort_check(ort.RunWithBinding(m->session.handle, NULL, m->binding), failure);
    host->end_phase("run");
    if (!sound || !m->device_memory) return !sound;
    host->begin_phase("wait");
    sound = ort_check(ort.SynchronizeBoundOutputs(m->binding), failure);
    host->end_phase("wait");
    return !sound;
}

static int describe(void *state) {
    note_sharing(setting_number("threads") > 1 ? "one session and its pool of threads"
                                               : "one session");
    return !ort_report_placement(&((model *)state)->session);
}

static bool fetch_bound_outputs(model *m) {
    const char *failure = "ONNX Runtime cannot give the bound outputs";
    OrtValue **values;
    size_t count;
    if (!ort_check(ort.GetBoundOutputValues(m->binding, ort.allocator, &values, &count), failure))
        return false;
    release_values(m->outputs, m->output_count);
    for (size_t i = 0; i < count && i < m->output_count; i++) m->outputs[i] = values[i];
    return !values || ort_check(ort.AllocatorFree(ort.allocator, (void *)values), failure);
}

static int read_outputs(void *state) {
    model *m = state;
    /* Outputs in a device's memory cannot be read from here, so one more call brings them over. */
    bool read = !m->binding || (m->device_memory ? run_unbound(m) : fetch_bound_outputs(m));
    for (size_t i = 0; read && i < m->output_count; i++)
        read = !m->outputs[i] || ort_report_value(m->output_names[i], m->outputs[i]);
    return !read;
}

static int write_profile(void *state, const char *path) {
    return !ort_end_profile(&((model *)state)->session, path);
}

/* The profile cannot be paused, so it already holds the captured calls, after the load and warm-up.
 */
static int write_timeline(void *state, const char *path, size_t calls) {
    (void)calls;
    return write_profile(state, path);
}

const ilap_adapter *ilap_adapter_entry(void) {
    static const ilap_adapter adapter = {
        .size = sizeof adapter,
        .start = start,
        .open = open_model,
        .bind = bind,
        .run = run,
        .describe = describe,
        .read_outputs = read_outputs,
        .timeline = write_timeline,
        .profile = write_profile,
        .list_devices = list_devices,
        .open_stream = open_stream,
        .close_stream = close_stream,
        .close = close_model,
    };
    return &adapter;
}
