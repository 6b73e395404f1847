#include "buffers.h"
#include "profile.h"

#include <stdlib.h>

typedef struct {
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

static void close_model(void *state) {
    model *m = state;
    if (m->profile.file) close_trace(m->profile.file);
    lrt_close_buffers(&m->buffers);
    if (m->compiled.handle) lrt.LiteRtDestroyCompiledModel(m->compiled.handle);
    if (m->graph) lrt.LiteRtDestroyModel(m->graph);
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
    (void)given;
    model *m = *state = allocate(1, sizeof *m);
    int device = lrt_asked_device();
    name_other_signatures();
    lrt_keep_log();
    bool is_open = device && lrt_start(device | LRT_CPU) && lrt_read_model(path, &m->graph) &&
                   lrt_compile(m->graph, &m->compiled) &&
                   lrt_open_buffers(m->graph, m->compiled.handle, &m->buffers) &&
                   (!lrt_is_profiled(&m->compiled) || lrt_open_profile(&m->profile, &m->compiled));
    lrt_release_log();
    if (!is_open) close_model(m);
    return !is_open;
}

/* Other engines meet a new shape within their call, so here too it is left for the call. */
static int bind(void *state, const ilap_tensor *inputs, size_t count) {
    model *m = state;
    m->inputs = inputs;
    m->count = count;
    m->needs_resizing = !lrt_has_shapes(&m->buffers, inputs, count);
    return !m->needs_resizing && !lrt_write_inputs(&m->buffers, inputs, count);
}

static int reset(void *state) {
    model *m = state;
    return m->profile.profiler && !lrt_turn_profile(&m->profile);
}

static bool resize(model *m) {
    host->begin_phase("resize");
    bool is_resized = lrt_resize(&m->buffers, m->inputs, m->count) &&
                      lrt_write_inputs(&m->buffers, m->inputs, m->count);
    host->end_phase("resize");
    m->needs_resizing = false;
    return is_resized;
}

/* On a GPU a run returns before the work is done, and only reading the outputs waits for it. */
static bool call(model *m) {
    const lrt_buffers *b = &m->buffers;
    bool is_asynchronous = m->compiled.device != LRT_CPU;
    if (m->needs_resizing && !resize(m)) return false;
    host->begin_phase(is_asynchronous ? "submit" : "run");
    unsigned status =
        lrt.LiteRtRunCompiledModel(b->compiled, b->signature, b->inputs.count, b->inputs.buffers,
                                   b->outputs.count, b->outputs.buffers);
    host->end_phase(is_asynchronous ? "submit" : "run");
    if (!lrt_check(status, "a call failed") || !is_asynchronous) return !status;
    host->begin_phase("wait");
    bool is_done = lrt_fetch_outputs(b, false);
    host->end_phase("wait");
    return is_done;
}

/* The first call is the likeliest to fail, and is no sample, so its log is kept. */
static int run(void *state) {
    model *m = state;
    if (!m->has_run) lrt_keep_log();
    if (m->profile.profiler) m->profile.start_us = clock_us();
    bool is_done = call(m);
    if (m->profile.profiler) m->profile.end_us = clock_us();
    if (!m->has_run) lrt_release_log();
    m->has_run = true;
    return !is_done;
}

static int describe(void *state) {
    model *m = state;
    return reset(m) || !lrt_describe(&m->compiled, m->profile.has_half_kernels);
}

static int read_outputs(void *state) {
    return !lrt_fetch_outputs(&((model *)state)->buffers, true);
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
                                         .close = close_model};
    return &adapter;
}
