#include "compile.h"
#include "describe.h"
#include "profile.h"
#include "tensors.h"
#include "trace.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    ov_compiled_model_t *compiled;
    ov_infer_request_t *request;
    char **names; /* OpenVINO's for each of the host's inputs; NULL for one that it has dropped */
    size_t count;
    bool is_profiling;
    bool has_host_inputs; /* in our own memory, and not the request's */
    vino_profile profile;
} model;

static int start(const ilap_host *given) {
    host = given;
    return !(vino_load() && vino_learn_types());
}

static int list_devices(void) { return !vino_list_devices(); }

static void close_model(void *state) {
    model *m = state;
    vino_free_profile(&m->profile);
    if (m->request) vino.ov_infer_request_free(m->request);
    if (m->compiled) vino.ov_compiled_model_free(m->compiled);
    vino.ov_core_free(vino.core);
    for (size_t i = 0; i < m->count; i++) free(m->names[i]);
    free((void *)m->names);
    free(m);
}

/* Frees the port. NULL if it has no name. */
static char *name_of(ov_output_const_port_t *port) {
    char *name = NULL, *copy = vino.ov_port_get_any_name(port, &name) == 0 ? strdup(name) : NULL;
    if (name) vino.ov_free(name);
    vino.ov_output_const_port_free(port);
    return copy;
}

/* OpenVINO knows a .tflite file's inputs by their tensors' names and not by their signature's, and
 * keeps their order. */
static void name_inputs(model *m, const ov_model_t *graph) {
    size_t own_count = 0;
    while (host->input(m->count)) m->count++;
    m->names = (char **)allocate(m->count, sizeof *m->names);
    vino.ov_model_inputs_size(graph, &own_count);
    for (size_t i = 0; i < m->count; i++) {
        ov_output_const_port_t *port = NULL;
        if (vino.ov_model_const_input_by_name(graph, host->input(i)->name, &port) == 0 ||
            (own_count == m->count && vino.ov_model_const_input_by_index(graph, i, &port) == 0))
            m->names[i] = name_of(port);
    }
}

static bool check_all_fed(const model *m, const ov_model_t *graph) {
    size_t wanted = 0, named = 0;
    vino.ov_model_inputs_size(graph, &wanted);
    for (size_t i = 0; i < m->count; i++) named += m->names[i] != NULL;
    return named == wanted ||
           fail(NULL, "OpenVINO finds %zu inputs in the model, and only %zu of them by name",
                wanted, named);
}

static bool make_request(model *m) {
    return vino_check(vino.ov_compiled_model_create_infer_request(m->compiled, &m->request),
                      "OpenVINO cannot make a request");
}

static int open_stream(void *first_state, void **state) {
    const model *first = first_state;
    model *m = *state = allocate(1, sizeof *m);
    *m = (model){first->compiled, NULL, first->names, first->count};
    if (make_request(m)) return 0;
    free(m);
    return 1;
}

static void close_stream(void *state) {
    vino.ov_infer_request_free(((model *)state)->request);
    free(state);
}

static int open_model(const ilap_host *given, const char *path, void **state) {
    model *m = *state = allocate(1, sizeof *m);
    ov_model_t *graph = NULL;
    m->is_profiling = given->mode() == ILAP_MODE_PROFILE;
    bool is_open = vino_check(vino.ov_core_read_model(vino.core, path, NULL, &graph),
                              "OpenVINO cannot read the model");
    if (is_open) name_inputs(m, graph);
    is_open = is_open && check_all_fed(m, graph) &&
              vino_compile(graph, (const char **)m->names, m->count, &m->compiled) &&
              make_request(m);
    if (graph) vino.ov_model_free(graph);
    if (!is_open) close_model(m);
    return !is_open;
}

static int bind(void *state, const ilap_tensor *inputs, size_t count) {
    model *m = state;
    bool is_bound = true;
    for (size_t i = 0; is_bound && i < count; i++) {
        if (!m->names[i] || vino_fill_own_tensor(m->request, m->names[i], &inputs[i])) continue;
        ov_tensor_t *tensor = NULL;
        m->has_host_inputs = true;
        is_bound = vino_copy_tensor(&inputs[i], &tensor) &&
                   vino_check(vino.ov_infer_request_set_tensor(m->request, m->names[i], tensor),
                              "OpenVINO refused an input");
        if (tensor) vino.ov_tensor_free(tensor);
    }
    return !is_bound;
}

static int reset(void *state) {
    model *m = state;
    return m->is_profiling && !vino_take_reading(&m->profile, m->request);
}

/* It returns when the device has finished, and the outputs are in the host's memory. */
static int run(void *state) {
    model *m = state;
    double start_us = m->is_profiling ? clock_us() : 0;
    host->begin_phase("run");
    int status = vino.ov_infer_request_infer(m->request);
    host->end_phase("run");
    if (m->is_profiling) vino_add_call(&m->profile, clock_us() - start_us);
    return !vino_check(status, "a call failed");
}

static int describe(void *state) {
    const model *m = state;
    note_sharing("one compiled model");
    vino_describe(m->compiled, m->has_host_inputs);
    return 0;
}

static bool report_output(const model *m, size_t index) {
    const char *failure = "OpenVINO cannot give an output";
    ov_output_const_port_t *port;
    ov_tensor_t *tensor;
    if (!vino_check(vino.ov_compiled_model_output_by_index(m->compiled, index, &port), failure))
        return false;
    char *name = name_of(port), number[32];
    snprintf(number, sizeof number, "output_%zu", index);
    bool is_read = vino_check(
        vino.ov_infer_request_get_output_tensor_by_index(m->request, index, &tensor), failure);
    if (is_read) {
        is_read = vino_report_output(name ? name : number, tensor);
        vino.ov_tensor_free(tensor);
    }
    free(name);
    return is_read;
}

static int read_outputs(void *state) {
    const model *m = state;
    size_t count = 0;
    bool is_read = vino_check(vino.ov_compiled_model_outputs_size(m->compiled, &count),
                              "OpenVINO cannot list the outputs");
    for (size_t i = 0; is_read && i < count; i++) is_read = report_output(m, i);
    return !is_read;
}

static int write_profile(void *state, const char *path) {
    const model *m = state;
    return !vino_write_profile(&m->profile, m->request, vino_device_of(m->compiled).text, path);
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
