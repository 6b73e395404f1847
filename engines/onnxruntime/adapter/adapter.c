#include "binding.h"
#include "dimensions.h"
#include "external_data.h"
#include "values.h"

#include <stdlib.h>

/* One caller's inputs and outputs. */
typedef struct {
    ort_session *session; /* the first stream's */
    ort_binding *binding; /* NULL for plain calls */
    size_t input_count;
    const char **input_names;
    OrtValue **inputs, **outputs;
} model;

static int start(const ilap_host *given) {
    host = given;
    ort_prepare_environment();
    return !(ort_load() && ort_register_plugin() && ort_gather_model());
}

static int list_devices(void) {
    const char *provider = host->setting("provider", 0);
    return !(provider && *provider ? ort_try_provider(provider) : ort_list_providers());
}

static void close_stream(void *state) {
    model *m = state;
    ort_release_values(m->outputs, m->session->ports.outputs.count);
    if (m->binding) ort_close_binding(m->binding);
    ort_release_values(m->inputs, m->input_count);
    free((void *)m->input_names);
    free((void *)m->inputs);
    free((void *)m->outputs);
    free(m);
}

static void close_session(ort_session *session) {
    ort_close_session(session);
    free(session);
    ort.ReleaseEnv(ort.env);
}

static void close_model(void *state) {
    ort_session *session = ((model *)state)->session;
    close_stream(state);
    close_session(session);
}

static model *make_stream(ort_session *session) {
    model *m = allocate(1, sizeof *m);
    m->session = session;
    m->outputs = (OrtValue **)allocate(session->ports.outputs.count, sizeof *m->outputs);
    return m;
}

/* Any number of threads may run one session. */
static int open_stream(void *first_state, void **state) {
    *state = make_stream(((const model *)first_state)->session);
    return 0;
}

static int open_model(const ilap_host *given, const char *path, void **state) {
    (void)given;
    ort_session *session = allocate(1, sizeof *session);
    if (!ort_open_session(ort_path_to_load(path), session)) {
        close_session(session);
        return 1;
    }
    *state = make_stream(session);
    return 0;
}

static int bind(void *state, const ilap_tensor *inputs, size_t count) {
    model *m = state;
    if (ort_needs_fixed_dimensions(m->session->provider.text) &&
        !ort_check_fixed_dimensions(inputs, count))
        return 1;
    if (!m->inputs) {
        m->input_names = (const char **)allocate(count, sizeof *m->input_names);
        m->inputs = (OrtValue **)allocate(count, sizeof *m->inputs);
        m->input_count = count;
    }
    ort_release_values(m->inputs, m->input_count);
    for (size_t i = 0; i < count; i++) {
        m->input_names[i] = inputs[i].name;
        if (!ort_wrap_tensor(&inputs[i], m->session->ports.host_memory, &m->inputs[i])) return 1;
    }
    if (!ort_is_on("io_binding") && !*m->session->replay_option.text) return 0;
    if (!m->binding) m->binding = ort_open_binding(m->session);
    return !m->binding || !ort_bind_inputs(m->binding, inputs, m->inputs, count);
}

/* As in a user's loop, each call allocates its outputs and frees the last call's. */
static bool run_unbound(model *m) {
    const ort_port_list *outputs = &m->session->ports.outputs;
    ort_release_values(m->outputs, outputs->count);
    host->begin_phase("run");
    OrtStatus *status =
        ort.Run(m->session->handle, NULL, m->input_names, (const OrtValue *const *)m->inputs,
                m->input_count, (const char *const *)outputs->names, outputs->count, m->outputs);
    host->end_phase("run");
    return ort_check(status, "a call failed");
}

static int run(void *state) {
    model *m = state;
    return !(m->binding ? ort_run_bound(m->binding, m->outputs) : run_unbound(m));
}

static int describe(void *state) {
    const model *m = state;
    note_sharing(setting_number("threads") > 1 ? "one session and its pool of threads"
                                               : "one session");
    if (!ort_report_placement(m->session)) return 1;
    /* A software GPU computes on the CPU, and still has a memory of its own. */
    if (m->session->ports.device_memory || !(m->session->is_on_cpu || m->session->took_no_node))
        host->note("copies", m->binding ? ort_bound_copies(m->binding) : "both");
    if (m->session->ports.device_memory && !ort_is_on("io_binding"))
        host->note("copies_flag", "--io-binding");
    return 0;
}

static int read_outputs(void *state) {
    model *m = state;
    const ort_port_list *outputs = &m->session->ports.outputs;
    bool read = !m->binding || ort_fetch_bound_outputs(m->binding, m->outputs);
    for (size_t i = 0; read && i < outputs->count; i++)
        read = !m->outputs[i] || ort_report_value(outputs->names[i], m->outputs[i]);
    return !read;
}

static int write_profile(void *state, const char *path) {
    return !ort_end_profile(((model *)state)->session, path);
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
