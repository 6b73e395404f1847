#include "binding.h"

#include "values.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An input of a captured graph, at its fixed address. */
typedef struct {
    ilap_tensor first; /* as it was captured; `data` is our own copy, if it stays on the host */
    bool is_on_device;
    OrtValue *value;
} fixed_input;

struct ort_binding {
    const ort_session *session;
    OrtIoBinding *handle;
    ort_device device;
    bool reaches_device;
    bool copies_in_call; /* a replay without --io-binding, which is timed as a plain call is */
    fixed_input *fixed;  /* NULL unless the session replays */
    OrtValue **values;   /* the current request's */
    size_t count;
};

static const char cannot_bind[] = "I/O binding failed";

/* ONNX Runtime gives WebGPU one run at a time, but does not guard its copies from another stream.
 */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

static void begin_turn(const ort_binding *b) {
    if (b->device.only_submits) pthread_mutex_lock(&turn);
}

static bool end_turn(const ort_binding *b, bool outcome) {
    if (b->device.only_submits) pthread_mutex_unlock(&turn);
    return outcome;
}

ort_binding *ort_open_binding(const ort_session *session) {
    ort_binding *b = allocate(1, sizeof *b);
    b->session = session;
    b->reaches_device = ort_open_device(session, &b->device);
    b->copies_in_call = !ort_is_on("io_binding");
    if (*session->replay_option.text && !b->reaches_device)
        ort_fail("Leave that option out, or name a newer build with --runtime.",
                 "%s needs inputs and outputs at fixed places on the device, and this build of %s "
                 "gives no way to put them there",
                 session->replay_option.text, session->provider.text);
    else if (ort_check(ort.CreateIoBinding(session->handle, &b->handle), cannot_bind))
        return b;
    ort_close_binding(b);
    return NULL;
}

void ort_close_binding(ort_binding *b) {
    if (b->handle) ort.ReleaseIoBinding(b->handle);
    for (size_t i = 0; b->fixed && i < b->count; i++) {
        ort_release_values(&b->fixed[i].value, 1);
        free(b->fixed[i].first.data);
    }
    ort_close_device(&b->device);
    free(b->fixed);
    free(b);
}

static bool keeps_on_device(const ort_binding *b, size_t output) {
    return b->reaches_device && b->session->ports.outputs.is_on_device[output];
}

/* The next run allocates them, and later ones use the same memory. */
static bool bind_outputs(const ort_binding *b) {
    const ort_ports *ports = &b->session->ports;
    bool bound = true;
    for (size_t i = 0; bound && i < ports->outputs.count; i++)
        bound = ort_check(ort.BindOutputToDevice(b->handle, ports->outputs.names[i],
                                                 keeps_on_device(b, i) ? ports->device_memory
                                                                       : ports->host_memory),
                          cannot_bind);
    return bound;
}

static bool fix_input(const ort_binding *b, const ilap_tensor *input, fixed_input *fixed) {
    const ort_ports *ports = &b->session->ports;
    fixed->first = *input;
    fixed->is_on_device = ort_is_on_device(&ports->inputs, input->name);
    fixed->first.data = fixed->is_on_device ? NULL
                                            : memcpy(allocate(input->size_bytes, 1), input->data,
                                                     input->size_bytes);
    return (fixed->is_on_device
                ? ort_allocate_on_device(&b->device, input, &fixed->value)
                : ort_wrap_tensor(&fixed->first, ports->host_memory, &fixed->value)) &&
           ort_check(ort.BindInput(b->handle, input->name, fixed->value), cannot_bind);
}

static bool fits_capture(const ort_binding *b, const ilap_tensor *input, const fixed_input *fixed) {
    const ilap_tensor *first = &fixed->first;
    const char *option = b->session->replay_option.text;
    if (!ort_same_shape(input, first))
        return ort_fail("Give every call one shape, or leave that option out.",
                        "%s replays one shape, and '%s' changed from %s to %s", option, input->name,
                        ort_format_shape(first).text, ort_format_shape(input).text);
    return fixed->is_on_device ||
           (input->size_bytes == first->size_bytes &&
            memcmp(input->data, first->data, input->size_bytes) == 0) ||
           ort_fail("Give it one value in every request, or leave that option out.",
                    "%s would not see that '%s' changed: that input stays on the host, and a "
                    "replay runs on the device alone",
                    option, input->name);
}

static bool upload(const ort_binding *b) {
    bool copied = true;
    for (size_t i = 0; copied && i < b->count; i++)
        copied = !b->fixed[i].is_on_device ||
                 ort_copy_tensor(&b->device, b->values[i], b->fixed[i].value,
                                 b->fixed[i].first.size_bytes);
    return copied;
}

static bool bind_for_replay(ort_binding *b, const ilap_tensor *inputs) {
    bool is_first = !b->fixed, bound = true;
    if (is_first) b->fixed = allocate(b->count, sizeof *b->fixed);
    for (size_t i = 0; bound && i < b->count; i++)
        bound = is_first ? fix_input(b, &inputs[i], &b->fixed[i])
                         : fits_capture(b, &inputs[i], &b->fixed[i]);
    return bound && (!is_first || bind_outputs(b)) && (b->copies_in_call || upload(b));
}

/* ONNX Runtime copies each input to where its nodes read it. */
static bool bind_afresh(const ort_binding *b, const ilap_tensor *inputs) {
    bool bound = true;
    for (size_t i = 0; bound && i < b->count; i++)
        bound = ort_check(ort.BindInput(b->handle, inputs[i].name, b->values[i]), cannot_bind);
    return bound && bind_outputs(b);
}

bool ort_bind_inputs(ort_binding *b, const ilap_tensor *inputs, OrtValue **values, size_t count) {
    b->values = values;
    b->count = count;
    begin_turn(b);
    bool bound =
        *b->session->replay_option.text ? bind_for_replay(b, inputs) : bind_afresh(b, inputs);
    return end_turn(b, bound && ort_check(ort.SynchronizeBoundInputs(b->handle), cannot_bind) &&
                           (!b->reaches_device || ort_await_device(&b->device)));
}

bool ort_fetch_bound_outputs(ort_binding *b, OrtValue **outputs) {
    const char *failure = "ONNX Runtime cannot give the bound outputs";
    size_t expected = b->session->ports.outputs.count, count;
    OrtValue **values;
    if (!ort_check(ort.GetBoundOutputValues(b->handle, ort.allocator, &values, &count), failure))
        return false;
    ort_release_values(outputs, expected);
    bool fetched = true;
    for (size_t i = 0; i < count && i < expected; i++) {
        outputs[i] = values[i];
        fetched = fetched && (!keeps_on_device(b, i) || ort_bring_to_host(&b->device, &outputs[i]));
    }
    return (!values || ort_check(ort.AllocatorFree(ort.allocator, (void *)values), failure)) &&
           fetched;
}

static const char call_failed[] = "a call with I/O binding failed";

static bool submit(const ort_binding *b) {
    host->begin_phase("run");
    OrtStatus *status = ort.RunWithBinding(b->session->handle, NULL, b->handle);
    host->end_phase("run");
    return ort_check(status, call_failed);
}

static bool run_with_copies(ort_binding *b, OrtValue **outputs) {
    host->begin_phase("copy in");
    bool sound = upload(b);
    host->end_phase("copy in");
    if (!sound || !submit(b)) return false;
    host->begin_phase("copy out");
    sound = ort_fetch_bound_outputs(b, outputs);
    host->end_phase("copy out");
    return sound;
}

static bool run_in_place(const ort_binding *b) {
    if (!submit(b)) return false;
    if (!b->reaches_device) return true;
    host->begin_phase("wait");
    bool sound = ort_check(ort.SynchronizeBoundOutputs(b->handle), call_failed) &&
                 ort_await_device(&b->device);
    host->end_phase("wait");
    return sound;
}

bool ort_run_bound(ort_binding *b, OrtValue **outputs) {
    begin_turn(b);
    return end_turn(b, b->copies_in_call ? run_with_copies(b, outputs) : run_in_place(b));
}

/* What a node on the CPU reads or writes has to cross within the call, unless it is a replay. */
const char *ort_bound_copies(const ort_binding *b) {
    if (b->fixed) return b->copies_in_call ? "both" : "none";
    const ort_ports *ports = &b->session->ports;
    bool inputs_stay = ports->device_memory && ort_all_on_device(&ports->inputs),
         outputs_stay = b->reaches_device && ort_all_on_device(&ports->outputs);
    if (inputs_stay) return outputs_stay ? "none" : "outputs";
    return outputs_stay ? "inputs" : "both";
}
