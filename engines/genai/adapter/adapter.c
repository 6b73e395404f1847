#include "gather.h"
#include "load.h"
#include "profile.h"
#include "tokenize.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    OgaModel *handle;
    oga_workload work;
} model;

static int start(const ilap_host *given) {
    host = given;
    return !(oga_load() && oga_gather_model());
}

static int list_devices(void) { return !oga_list_devices(); }

static void unload(model *m) {
    oga_free_workload(&m->work);
    if (m->handle) oga.OgaDestroyModel(m->handle);
    m->handle = NULL;
}

static void close_model(void *state) {
    unload(state);
    oga.OgaShutdown();
    free(state);
}

static int open_model(const ilap_host *given, const char *path, void **state) {
    (void)given;
    model *m = *state = allocate(1, sizeof *m);
    bool is_on_device,
        is_open = oga_load_model(oga_path_to_load(path), &m->handle, &is_on_device) &&
                  oga_prepare_workload(&m->work, m->handle, is_on_device);
    if (!is_open) close_model(m);
    return !is_open;
}

static void close_stream(void *state) {
    oga_free_workload(&((model *)state)->work);
    free(state);
}

static int open_stream(void *first_state, void **state) {
    model *m = *state = allocate(1, sizeof *m);
    const model *first = first_state;
    bool is_open = oga_prepare_workload(&m->work, first->handle, first->work.is_on_device);
    if (!is_open) close_stream(m);
    return !is_open;
}

static int bind(void *state, const ilap_tensor *inputs, size_t count) {
    return count && !take_prompt(&((model *)state)->work.test, inputs);
}

static int reset(void *state) { return !oga_reset_workload(&((model *)state)->work); }

static int run(void *state) { return !oga_run_workload(&((model *)state)->work); }

static int describe(void *state) {
    model *m = state;
    const char *device;
    note_sharing("one model and its threads, and each has a generator");
    host->effective("dtype", setting("own_dtype"));
    if (*setting("dtype"))
        host->note("dtype_reason", "a GenAI folder's precision is fixed as it is built");
    if (m->work.test.prompt > 1 && setting_is("gives_all_logits", "true"))
        host->note("remark", "the graph computes logits for every token of a prompt, and only the "
                             "last are needed (the builder's prune_lm_head=true spares that)");
    if (m->work.is_on_device) host->note("copies", "both");
    if (oga_note_placement(&m->work)) return 0;
    if (!oga_check(oga.OgaModelGetDeviceType(m->handle, &device), "GenAI cannot say where it runs"))
        return 1;
    /* It calls that provider "QnnWithSharedMemory". */
    host->placement(strncmp(device, "Qnn", 3) == 0 ? "qnn" : lowercase_name(device).text,
                    ILAP_ALL_NODES);
    oga.OgaDestroyString(device);
    return 0;
}

static int read_outputs(void *state) { return !oga_report_outputs(&((model *)state)->work); }

/* The session writes its profile only as it ends. Nothing is asked of a worker after this. */
static int write_profile(void *state, const char *path) {
    model *m = state;
    oga_run_kind *runs = m->work.runs;
    size_t count = m->work.run_count;
    m->work.runs = NULL;
    unload(m);
    bool is_written = oga_write_profile(runs, count, path);
    free(runs);
    return !is_written;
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
                                         .tokenize = oga_tokenize_texts,
                                         .open_stream = open_stream,
                                         .close_stream = close_stream,
                                         .close = close_model};
    return &adapter;
}
