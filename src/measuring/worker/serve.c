#include "measuring/worker/serve.h"

#include <dlfcn.h>
#include <string.h>

#include "core/platform/channel.h"
#include "core/platform/clock.h"
#include "measuring/worker/capture.h"
#include "measuring/worker/flights.h"
#include "measuring/worker/host.h"
#include "measuring/worker/phases.h"
#include "measuring/worker/streams.h"
#include "measuring/worker/timing.h"
#include "native.h"

typedef struct {
    ilap_arena arena;   /* for the worker's whole life */
    ilap_arena request; /* for one request */
    ilap_arena bound; /* the last request that brought tensors, which the adapter may still hold */
    ilap_adapter adapter;
    const char *model;
    ilap_tensors inputs;
    void *state;
    bool is_open;
} worker;

/* The library is never unloaded: runtimes leave threads and exit handlers behind. */
static bool load_adapter(worker *w, const char *path) {
    /* A C target's libraries are beside it, and those of our own adapters beside their runtime. */
    const char *runtime = ilap_worker_host.setting("runtime", 0);
    ilap_prefer_libraries_beside(runtime && *runtime ? runtime : path);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) return !ilap_worker_host.fail(dlerror(), NULL);
    const ilap_adapter *(*entry)(void);
    *(void **)&entry = dlsym(library, "ilap_adapter_entry");
    const ilap_adapter *table = entry ? entry() : NULL;
    if (!table)
        return !ilap_worker_host.fail(
            "this library is not an inferlap adapter: it has no ilap_adapter_entry",
            "To choose a runtime's library, use --runtime.");
    memcpy(&w->adapter, table, ILAP_MIN(table->size, sizeof w->adapter));
    if (!w->adapter.open || !w->adapter.run)
        return !ilap_worker_host.fail("the adapter's table lacks its size, open or run", NULL);
    return !w->adapter.start || w->adapter.start(&ilap_worker_host) == 0;
}

static void answer(bool succeeded, const char *step, const uint64_t *numbers, size_t count) {
    if (succeeded)
        ilap_host_send(ILAP_MSG_DONE, numbers, count);
    else
        ilap_host_send_failure(step);
}

static void load(worker *w, ilap_message_type type, ilap_message_reader *request) {
    ilap_mode mode = ilap_host_read_role(&w->arena, request);
    const char *adapter = ilap_take_string(&w->arena, request);
    const char *model = w->model = ilap_take_string(&w->arena, request);
    ilap_host_read_settings(&w->arena, request);
    if (mode == ILAP_MODE_PHASES || mode == ILAP_MODE_PROFILE)
        ilap_record_phases(ilap_worker_host.fail);
    bool started = load_adapter(w, adapter);
    if (type == ILAP_MSG_PROBE) {
        answer(started && (!w->adapter.list_devices || w->adapter.list_devices() == 0),
               "listing devices", NULL, 0);
        return;
    }
    if (type == ILAP_MSG_TOKENIZE) {
        answer(started && w->adapter.tokenize &&
                   w->adapter.tokenize(model, ilap_worker_host.setting("texts", 0),
                                       ilap_worker_host.setting("ids", 0)) == 0,
               "tokenizing", NULL, 0);
        return;
    }
    uint64_t load_ns = 0;
    if (started) {
        uint64_t start = ilap_now_ns();
        w->is_open = w->adapter.open(&ilap_worker_host, model, &w->state) == 0;
        load_ns = ilap_now_ns() - start;
    }
    answer(w->is_open, "loading", &load_ns, 1);
}

static void take_input(worker *w, ilap_message_reader *request) {
    w->inputs = *ilap_host_add_input(&w->arena, request);
    answer(true, NULL, NULL, 0);
}

/* The adapter keeps its pointers, and finds new values there. */
static void change_input(worker *w, ilap_message_reader *request) {
    ilap_tensor changed = ilap_take_tensor(&w->request, request);
    ILAP_EACH (input, &w->inputs)
        if (strcmp(input->name, changed.name) == 0 && input->size_bytes == changed.size_bytes)
            memcpy(input->data, changed.data, changed.size_bytes);
    answer(true, NULL, NULL, 0);
}

static void check(const worker *w) {
    if (w->inputs.count && !w->adapter.bind && !ilap_host_has_lent_inputs())
        ilap_worker_host.warn("unused_setting",
                              "the target has no bind, and never asked for its inputs.");
    answer(!w->adapter.check || w->adapter.check(w->state) == 0, "checking the result", NULL, 0);
}

static void bind_inputs(worker *w) {
    answer(!w->adapter.bind || w->adapter.bind(w->state, w->inputs.items, w->inputs.count) == 0,
           "binding the inputs", NULL, 0);
}

static void time_calls(worker *w, ilap_message_reader *request) {
    ilap_block_request block = {0};
    ILAP_TAKE_STRUCT(request, &block);

    ilap_request_list requests = {0};
    while (request->rest.size)
        ILAP_PUSH(&w->request, &requests, ilap_take_tensors(&w->request, request));
    bool keeps = requests.count;
    if (!keeps && ilap_worker_host.setting("has_requests", 0))
        requests = (ilap_request_list){&w->inputs, 1};
    uint64_t *samples_ns = ILAP_NEW(&w->request, uint64_t, block.calls);
    answer(ilap_time_block(&w->adapter, w->state, &block, &requests, samples_ns), "a call",
           samples_ns, block.calls);
    if (!keeps) return;
    ilap_arena_free(&w->bound);
    w->bound = w->request;
    w->request = (ilap_arena){0};
}

static void serve_window(worker *w, ilap_message_reader *request) {
    const ilap_adapter *adapter = &w->adapter;
    ilap_request_list inputs = {0};
    ilap_queue queue;
    bool sound = ilap_open_queue(&queue, request, &inputs);
    while (sound && request->rest.size)
        ILAP_PUSH(&w->request, &inputs, ilap_take_tensors(&w->request, request));
    if (!inputs.count && ilap_worker_host.setting("has_requests", 0))
        inputs = (ilap_request_list){&w->inputs, 1};
    if (adapter->send && adapter->receive && adapter->abandon)
        sound = sound && ilap_serve_in_flights(adapter, w->state, &queue, &w->inputs);
    else
        sound = sound &&
                ilap_open_streams(adapter, w->state, w->model, &w->inputs, queue.window.streams) &&
                ilap_serve_in_streams(&queue);
    ilap_close_queue(&queue);
    answer(sound, "serving", NULL, 0);
}

static void capture(worker *w, ilap_message_reader *request) {
    const char *folder = ilap_take_string(&w->request, request);
    answer(ilap_capture_calls(&w->adapter, w->state, folder, ilap_take_number(request)),
           "capturing", NULL, 0);
}

static void profile(worker *w, ilap_message_reader *request) {
    const char *path = ilap_take_string(&w->request, request);
    answer(w->adapter.profile && w->adapter.profile(w->state, path) == 0, "profiling", NULL, 0);
}

static void call_optional(const worker *w, int (*function)(void *), const char *step) {
    answer(!function || function(w->state) == 0, step, NULL, 0);
}

static bool receive(worker *w, ilap_message_type *type, ilap_message_reader *request) {
    if (w->adapter.waiting) w->adapter.waiting(1);
    bool received = ilap_host_receive(&w->request, &w->arena, type, request);
    if (w->adapter.waiting) w->adapter.waiting(0);
    return received;
}

bool ilap_serve(void) {
    if (!ilap_open_channel()) return false;
    /* What the host gave out is never freed, since a target's threads may outlive its `close`. */
    static worker w;
    ilap_message_type type;
    for (ilap_message_reader request; receive(&w, &type, &request); ilap_arena_free(&w.request)) {
        if ((type == ILAP_MSG_OPEN || type == ILAP_MSG_PROBE || type == ILAP_MSG_TOKENIZE) &&
            !w.is_open)
            load(&w, type, &request);
        else if (type == ILAP_MSG_INPUT)
            (w.is_open ? change_input : take_input)(&w, &request);
        else if (type == ILAP_MSG_ALIVE)
            answer(true, NULL, NULL, 0);
        else if (type == ILAP_MSG_BIND && w.is_open)
            bind_inputs(&w);
        else if (type == ILAP_MSG_TIME && w.is_open)
            time_calls(&w, &request);
        else if (type == ILAP_MSG_WINDOW && w.is_open)
            serve_window(&w, &request);
        else if (type == ILAP_MSG_DESCRIBE && w.is_open)
            call_optional(&w, w.adapter.describe, "describing the model");
        else if (type == ILAP_MSG_CHECK && w.is_open)
            check(&w);
        else if (type == ILAP_MSG_CAPTURE && w.is_open)
            capture(&w, &request);
        else if (type == ILAP_MSG_PROFILE && w.is_open)
            profile(&w, &request);
        else if (type == ILAP_MSG_OUTPUTS && w.is_open)
            call_optional(&w, w.adapter.read_outputs, "reading the outputs");
        else
            ilap_host_send_failure("a request out of order");
    }
    ilap_close_streams();
    if (w.is_open && w.adapter.close) w.adapter.close(w.state);
    ilap_arena_free(&w.request);

    return true;
}
