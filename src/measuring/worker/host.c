#include "measuring/worker/host.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "core/platform/channel.h"
#include "measuring/worker/phases.h"
#include "measuring/worker/tokens.h"

typedef struct {
    const char *name, *value;
} setting;

static ILAP_LIST(setting) settings;
static ilap_worker_role role;
static ilap_tensors inputs;
/* What `input` answers from. A further stream has its own, and all other threads share the main
 * one's. */
typedef struct {
    const ilap_tensors *inputs;
    _Atomic bool is_lent;
} offer;
static offer main_offer = {&inputs};
static _Thread_local offer stream_offer;
static _Thread_local bool is_stream;
static ilap_flight_listener listener;
/* For the channel and `failure`, which streams share. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* While an output is being counted, none is sent. */
static struct {
    uint64_t wanted, seen, values;
} counting;
static ilap_error failure;

bool ilap_host_receive(ilap_arena *arena, ilap_arena *lasting, ilap_message_type *type,
                       ilap_message_reader *request) {
    ilap_message_header header;
    if (!ilap_channel_read(&header, sizeof header) || !ilap_header_is_sound(&header)) return false;
    uint8_t *fields =
        ilap_room_for_fields(header.type == ILAP_MSG_INPUT ? lasting : arena, &header);
    if (!fields) ilap_out_of_memory();
    *type = header.type;
    *request = (ilap_message_reader){.rest = {fields, header.size}};
    failure.message[0] = failure.hint[0] = '\0';
    return ilap_channel_read(fields, header.size);
}

static ilap_buffer begin(ilap_arena *arena, ilap_message_type type) {
    ilap_buffer message = {.arena = arena};
    ilap_begin_message(&message, type);
    return message;
}

void ilap_host_send_message(const ilap_buffer *message) {
    pthread_mutex_lock(&lock);
    ilap_channel_write(message->data, message->size);
    pthread_mutex_unlock(&lock);
}

/* Frees the message. */
static void send(const ilap_buffer *message) {
    ilap_host_send_message(message);
    ilap_arena_free(message->arena);
}

void ilap_host_send(ilap_message_type type, const uint64_t *numbers, size_t count) {
    ilap_arena arena = {0};
    ilap_buffer message = begin(&arena, type);
    ilap_put_numbers(&message, numbers, count);
    send(&message);
}

void ilap_host_send_failure(const char *step) {
    ilap_arena arena = {0};
    ilap_buffer message = begin(&arena, ILAP_MSG_FAILED);
    ilap_put_string(&message,
                    *failure.message
                        ? failure.message
                        : ilap_format(&arena, "%s failed, and the adapter gave no reason", step));
    ilap_put_string(&message, failure.hint);
    send(&message);
}

static void send_fact(ilap_fact_kind kind, const char *key, const char *value) {
    ilap_arena arena = {0};
    ilap_buffer message = begin(&arena, ILAP_MSG_FACT);
    ilap_put_number(&message, kind);
    ilap_put_string(&message, key);
    ilap_put_string(&message, value);
    send(&message);
}

ilap_mode ilap_host_read_role(ilap_arena *arena, ilap_message_reader *request) {
    role.mode = (ilap_mode)ilap_take_number(request);
    role.will_describe = ilap_take_number(request);
    role.folder = ilap_take_string(arena, request);
    /* Targets built before the host had `mode` read their role from these settings. */
    if (role.will_describe) ILAP_PUSH(arena, &settings, {"inspect", "true"});
    if (role.mode == ILAP_MODE_TRIAL) ILAP_PUSH(arena, &settings, {"trial", "true"});
    if (role.mode == ILAP_MODE_PHASES || role.mode == ILAP_MODE_PROFILE)
        ILAP_PUSH(arena, &settings, {"with_phases", "true"});
    if (*role.folder)
        ILAP_PUSH(arena, &settings,
                  {role.mode == ILAP_MODE_CAPTURE ? "capturing" : "profiling", role.folder});
    return role.mode;
}

static int32_t get_mode(void) { return (int32_t)role.mode; }
static const char *get_folder(void) { return *role.folder ? role.folder : NULL; }
static int will_describe(void) { return role.will_describe; }

void ilap_host_read_settings(ilap_arena *arena, ilap_message_reader *request) {
    while (request->rest.size) {
        const char *name = ilap_take_string(arena, request);
        ILAP_PUSH(arena, &settings, {name, ilap_take_string(arena, request)});
    }
}

const ilap_tensors *ilap_host_add_input(ilap_arena *arena, ilap_message_reader *request) {
    ILAP_PUSH(arena, &inputs, ilap_take_tensor(arena, request));
    return &inputs;
}

static offer *own_offer(void) { return is_stream ? &stream_offer : &main_offer; }

void ilap_host_enter_stream(void) {
    is_stream = true;
    stream_offer.inputs = &inputs;
}

bool ilap_host_has_lent_inputs(void) { return own_offer()->is_lent; }

static const ilap_tensor *get_input(size_t index) {
    offer *own = own_offer();
    own->is_lent = true;
    return index < own->inputs->count ? &own->inputs->items[index] : NULL;
}

void ilap_host_offer_inputs(const ilap_tensors *offered) {
    own_offer()->inputs = offered;
    own_offer()->is_lent = false;
}

bool ilap_host_count_output(const ilap_adapter *adapter, void *state, uint64_t which,
                            uint64_t *values) {
    counting.wanted = which;
    counting.seen = counting.values = 0;
    bool is_read = adapter->read_outputs(state) == 0;
    counting.wanted = 0;
    *values = counting.values;
    return is_read;
}

static const char *get_setting(const char *name, size_t index) {
    ILAP_EACH (known, &settings)
        if (strcmp(known->name, name) == 0 && index-- == 0) return known->value;
    return NULL;
}

static int fail(const char *message, const char *hint) {
    pthread_mutex_lock(&lock);
    ilap_error_set(&failure, "%s", message ? message : "");
    ilap_error_hint(&failure, "%s", hint ? hint : "");
    pthread_mutex_unlock(&lock);
    return 1;
}

void ilap_host_read_failure(char *cause, size_t capacity) {
    pthread_mutex_lock(&lock);
    snprintf(cause, capacity, "%s",
             *failure.message ? failure.message : "the adapter gave no reason");
    pthread_mutex_unlock(&lock);
}

void ilap_host_listen(ilap_flight_listener given) { listener = given; }

static void turn_to(size_t slot) {
    if (listener.context) listener.turn_to(listener.context, slot);
}

static void answered(const char *cause) {
    if (listener.context) listener.answered(listener.context, cause);
}

static void warn(const char *code, const char *message) {
    send_fact(ILAP_FACT_WARNING, code, message);
}
static void runtime(const char *name, const char *version) {
    send_fact(ILAP_FACT_RUNTIME, name, version);
}
static void effective(const char *name, const char *value) {
    send_fact(ILAP_FACT_EFFECTIVE, name, value);
}
static void note(const char *key, const char *value) { send_fact(ILAP_FACT_NOTE, key, value); }

static void placement(const char *device, uint64_t nodes) {
    char count[24];
    snprintf(count, sizeof count, "%" PRIu64, nodes);
    send_fact(ILAP_FACT_PLACEMENT, device, count);
}

static void asked_for(const char *device) { send_fact(ILAP_FACT_ASKED, "device", device); }
static void device(const char *name, const char *description) {
    send_fact(ILAP_FACT_DEVICE, name, description);
}

static void captured(const char *kind, const char *path) {
    send_fact(ILAP_FACT_CAPTURE, kind, path);
}

/* With no copy, which would count as the model's peak memory. */
static void output(const ilap_tensor *tensor) {
    if (counting.wanted) {
        if (++counting.seen != counting.wanted) return;
        counting.values = 1;
        for (size_t axis = 0; axis < ILAP_MIN(tensor->rank, ILAP_MAX_RANK); axis++)
            counting.values *= (uint64_t)tensor->shape[axis];
        return;
    }
    ilap_arena arena = {0};
    ilap_buffer message = begin(&arena, ILAP_MSG_TENSOR);
    ilap_put_tensor_without_data(&message, tensor);
    send(&message);
    ilap_channel_write(tensor->data, tensor->size_bytes);
}

const ilap_host ilap_worker_host = {
    .size = sizeof(ilap_host),
    .setting = get_setting,
    .fail = fail,
    .warn = warn,
    .runtime = runtime,
    .effective = effective,
    .placement = placement,
    .asked_for = asked_for,
    .device = device,
    .note = note,
    .output = output,
    .captured = captured,
    .token = ilap_note_token,
    .input = get_input,
    .begin_phase = ilap_begin_phase,
    .end_phase = ilap_end_phase,
    .mark = ilap_mark,
    .mode = get_mode,
    .folder = get_folder,
    .will_describe = will_describe,
    .usage = ilap_note_usage,
    .turn_to = turn_to,
    .answered = answered,
};
