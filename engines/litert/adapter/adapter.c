#include "buffers.h"
#include "profile.h"

#include <stdlib.h>

typedef struct {
    const char *path;
    LiteRtModel graph;
    lrt_compiled compiled;
    lrt_buffers buffers;
    lrt_profile profile;
    const ilap_tensor *inputs;
    size_t count;
    bool needs_resizing, has_run;
} model;

static int start(const ilap_host *given) {
    host = given;
    return !lrt_load();
}

static int list_devices(void) {
    bool is_listed = lrt_start(LRT_CPU | LRT_GPU | LRT_NPU) && lrt_list_devices();
    if (lrt.environment) lrt.LiteRtDestroyEnvironment(lrt.environment);
    return !is_listed;
}

static bool load(model *m) {
    return lrt_read_model(m->path, &m->graph) && lrt_compile(m->graph, &m->compiled) &&
           lrt_open_buffers(m->graph, m->compiled.handle, &m->buffers);
}

static void unload(model *m) {
    lrt_close_buffers(&m->buffers);
    if (m->compiled.handle) lrt.LiteRtDestroyCompiledModel(m->compiled.handle);
    if (m->graph) lrt.LiteRtDestroyModel(m->graph);
}

static void close_model(void *state) {
    model *m = state;
    if (m->profile.file) close_trace(m->profile.file);
    unload(m);
    if (lrt.environment) lrt.LiteRtDestroyEnvironment(lrt.environment);
    free(m);
}

static void name_other_signatures(void) {
    char remark[1024];
    if (!*setting("entries")) return;
    snprintf(remark, sizeof remark, "the signature '%s' is run, of %s (choose with FILE:NAME)",
             setting("entry"), setting("entries"));
    host->note("remark", remark);
}

static int open_model(const ilap_host *given, const char *path, void **state) {
    model *m = *state = allocate(1, sizeof *m);
    m->path = path;
    int device = lrt_asked_device();
    name_other_signatures();
    lrt_keep_log();
    bool is_open =
        device && lrt_start(device | LRT_CPU) && load(m) &&
        (given->mode() != ILAP_MODE_PROFILE || lrt_open_profile(&m->profile, &m->compiled));
    lrt_release_log();
    if (!is_open) close_model(m);
    return !is_open;
}

static void close_stream(void *state) {
    unload(state);
    free(state);
}

/* A compiled model runs one call at a time, so each stream compiles its own. */
static int open_stream(void *first_state, void **state) {
    model *m = *state = allocate(1, sizeof *m);
    m->path = ((const model *)first_state)->path;
    lrt_keep_log();
    bool is_open = load(m);
    lrt_release_log();
    if (!is_open) close_stream(m);
    return !is_open;
}

/* Other engines meet a new shape within their call, so here too it is left for the call. */
static int bind(void *state, const ilap_tensor *inputs, size_t count) {
    model *m = state;
    m->inputs = inputs;
    m->count = count;
    m->needs_resizing = !lrt_has_shapes(&m->buffers, inputs, count);
    if (m->needs_resizing) return 0;
    return !(lrt_write_inputs(&m->buffers, inputs, count) && lrt_await_inputs(&m->buffers));
}

static int reset(void *state) {
    model *m = state;
    return m->profile.file && !lrt_turn_profile(&m->profile);
}

static bool resize(model *m) {
    host->begin_phase("resize");
    bool is_resized = lrt_resize(&m->buffers, m->inputs, m->count) &&
                      lrt_write_inputs(&m->buffers, m->inputs, m->count);
    host->end_phase("resize");
    m->needs_resizing = false;
    return is_resized;
}

static unsigned invoke(const lrt_buffers *b) {
    return lrt.LiteRtRunCompiledModel(b->compiled, b->signature, b->inputs.count, b->inputs.buffers,
                                      b->outputs.count, b->outputs.buffers);
}

/* Only LiteRT's log has the cause, and that is not kept in a timed call. So the call is repeated.
 */
static bool fail_with_cause(const lrt_buffers *b, unsigned status) {
    lrt_keep_log();
    invoke(b);
    lrt_check(status, "a call failed");
    lrt_release_log();
    return false;
}

/* On a GPU a run returns before the work is done, and only reading the outputs waits for it. */
static bool call(model *m) {
    const lrt_buffers *b = &m->buffers;
    bool is_asynchronous = m->compiled.device != LRT_CPU;
    if (m->needs_resizing && !resize(m)) return false;
    host->begin_phase(is_asynchronous ? "submit" : "run");
    unsigned status = invoke(b);
    host->end_phase(is_asynchronous ? "submit" : "run");
    /* The log is the whole process's, so with several streams it cannot be kept for one. */
    if (status && m->has_run && setting_number("streams") <= 1) return fail_with_cause(b, status);
    if (!lrt_check(status, "a call failed") || !is_asynchronous) return !status;
    host->begin_phase("wait");
    bool is_done = lrt_fetch_outputs(b, NULL, NULL);
    host->end_phase("wait");
    return is_done;
}

/* The first call is the likeliest to fail, and is no sample, so its log is kept. */
static int run(void *state) {
    model *m = state;
    if (!m->has_run) lrt_keep_log();
    if (m->profile.file) m->profile.start_us = clock_us();
    bool is_done = call(m);
    if (m->profile.file) m->profile.end_us = clock_us();
    if (!m->has_run) lrt_release_log();
    m->has_run = true;
    return !is_done;
}

static void add_to_hash(const ilap_tensor *output, void *context) {
    uint64_t *hash = context;
    for (size_t i = 0; i < output->size_bytes; i++)
        *hash = (*hash ^ ((const uint8_t *)output->data)[i]) * 1099511628211U;
}

/* Nothing in LiteRT tells whether it took f16, so the model is run in f32 too. That is done in a
 * trial load, whose memory does not count. */
static bool differs_from_f32(const model *m, bool *differs) {
    model wide = {.inputs = m->inputs, .count = m->count, .needs_resizing = true};
    uint64_t own_hash = 0, wide_hash = 0;
    bool has_run = lrt_read_model(m->path, &wide.graph) &&
                   lrt_compile_in_f32(wide.graph, &m->compiled, &wide.compiled) &&
                   lrt_open_buffers(wide.graph, wide.compiled.handle, &wide.buffers) &&
                   call(&wide) && lrt_fetch_outputs(&wide.buffers, add_to_hash, &wide_hash) &&
                   lrt_fetch_outputs(&m->buffers, add_to_hash, &own_hash);
    unload(&wide);
    *differs = own_hash != wide_hash;
    return has_run;
}

/* A call on a GPU ends by fetching the outputs. An NPU's own buffers are shared with the host. */
static const char *copies_in_call(const model *m) {
    bool inputs = lrt_uses_host_memory(&m->buffers.inputs),
         outputs = m->compiled.device == LRT_GPU || lrt_uses_host_memory(&m->buffers.outputs);
    return inputs ? (outputs ? "both" : "inputs") : outputs ? "outputs" : "none";
}

static int describe(void *state) {
    const model *m = state;
    bool is_half = false;
    return (m->compiled.is_asked_for_half && !differs_from_f32(m, &is_half)) ||
           !lrt_describe(&m->compiled, is_half, copies_in_call(m));
}

static void report_output(const ilap_tensor *output, void *context) {
    (void)context;
    if (output->type)
        host->output(output);
    else
        warn_of_unread_output(output->name);
}

static int read_outputs(void *state) {
    return !lrt_fetch_outputs(&((model *)state)->buffers, report_output, NULL);
}

static int write_profile(void *state, const char *path) {
    return !lrt_finish_profile(&((model *)state)->profile, path);
}

const ilap_adapter *ilap_adapter_entry(void) {
    static const ilap_adapter adapter = {.size = sizeof adapter,
                                         .start = start,
                                         .open = open_model,
                                         .bind = bind,
                                         .reset = reset,
                                         .run = run,
                                         .describe = describe,
                                         .read_outputs = read_outputs,
                                         .profile = write_profile,
                                         .list_devices = list_devices,
                                         .open_stream = open_stream,
                                         .close_stream = close_stream,
                                         .close = close_model};
    return &adapter;
}
