#include "measuring/runner/reply.h"

#include <math.h>

#include "core/base/units.h"

/* The largest message is a tensor, with its name and shape. */
#define MOST_MESSAGE_BYTES (ILAP_MAX_TENSOR_BYTES + (1 << 20))
enum { MOST_FACTS = 1000000, MOST_OUTPUTS = 100000 };

static ilap_reply_state read_events(ilap_arena *arena, ilap_message_reader *fields,
                                    ilap_reply *reply) {
    for (uint64_t left = ilap_take_number(fields); left && !fields->broken; left--)
        ILAP_PUSH(arena, &reply->event_names, ilap_take_string(arena, fields));
    while (fields->rest.size) {
        ilap_events call = {0};
        for (uint64_t left = ilap_take_number(fields); left && !fields->broken; left--) {
            ilap_event event = {.kind = ilap_take_number(fields)};
            event.name = ilap_take_number(fields);
            event.since = ilap_take_number(fields);
            event.thread = ilap_take_number(fields);
            event.at_ns = ilap_take_number(fields);
            if (!event.name || event.kind > ILAP_EVENT_MARK ||
                call.count == ILAP_MOST_CALL_EVENTS ||
                ILAP_MAX(event.name, event.since) > reply->event_names.count)
                return ILAP_REPLY_GARBLED;
            ILAP_PUSH(arena, &call, event);
        }
        ILAP_PUSH(arena, &reply->events, call);
    }
    return ILAP_REPLY_PENDING;
}

static bool is_sound(const ilap_served *request, size_t causes) {
    return request->outcome == ILAP_NOT_ANSWERED ||
           (request->outcome < ILAP_FIRST_CAUSE + causes && request->due_ns <= request->taken_ns &&
            request->taken_ns <= request->start_ns && request->start_ns <= request->end_ns);
}

static ilap_numbers take_token_times(ilap_arena *arena, ilap_message_reader *fields) {
    ilap_numbers times_ns = {0};
    for (uint64_t left = ilap_take_number(fields); left && !fields->broken; left--)
        ILAP_PUSH(arena, &times_ns, (double)ilap_take_number(fields));
    return times_ns;
}

static ilap_reply_state read_window(ilap_arena *arena, ilap_message_reader *fields,
                                    ilap_window_log *log) {
    *log = (ilap_window_log){0};
    ILAP_TAKE_STRUCT(fields, &log->totals);
    for (uint64_t left = ilap_take_number(fields); left && !fields->broken; left--)
        ILAP_PUSH(arena, &log->causes, ilap_take_string(arena, fields));
    while (fields->rest.size) {
        ilap_served request = {0};
        ILAP_TAKE_STRUCT(fields, &request);
        if (!is_sound(&request, log->causes.count)) return ILAP_REPLY_GARBLED;
        ILAP_PUSH(arena, &log->served, request);
        ILAP_PUSH(arena, &log->token_ns, take_token_times(arena, fields));
    }
    return log->totals.wanted <= log->served.count && log->causes.count <= ILAP_MOST_CAUSES
               ? ILAP_REPLY_PENDING
               : ILAP_REPLY_GARBLED;
}

static ilap_reply_state read_message(ilap_arena *arena, uint32_t type, ilap_message_reader *fields,
                                     ilap_reply *reply, ilap_error *error) {
    if (type == ILAP_MSG_DONE) {
        /* A time of 0 has no logarithm. */
        while (fields->rest.size)
            ILAP_PUSH(arena, &reply->numbers, fmax((double)ilap_take_number(fields), 1));
        return ILAP_REPLY_DONE;
    }
    if (type == ILAP_MSG_FAILED) {
        ilap_error_set(error, "%s", ilap_take_string(arena, fields));
        ilap_error_hint(error, "%s", ilap_take_string(arena, fields));
        return ILAP_REPLY_FAILED;
    }
    if (type == ILAP_MSG_FACT) {
        uint64_t kind = ilap_take_number(fields);
        const char *key = ilap_take_string(arena, fields);
        if (kind >= ILAP_FACT_KINDS) return ILAP_REPLY_GARBLED;
        ILAP_PUSH(arena, &reply->facts,
                  {(ilap_fact_kind)kind, key, ilap_take_string(arena, fields)});
        return ILAP_REPLY_PENDING;
    }
    if (type == ILAP_MSG_TENSOR) {
        ilap_tensor tensor = ilap_take_tensor(arena, fields);
        if (fields->broken || (uintptr_t)tensor.data % ILAP_DATA_ALIGNMENT)
            return ILAP_REPLY_GARBLED;
        if (!ilap_tensor_check_data(&tensor, error)) {
            ilap_error_context(error, "the output '%s'", tensor.name);
            return ILAP_REPLY_REFUSED;
        }
        ILAP_PUSH(arena, &reply->tensors, tensor);
        return ILAP_REPLY_PENDING;
    }
    if (type == ILAP_MSG_EVENTS) return read_events(arena, fields, reply);
    if (type == ILAP_MSG_SERVED) return read_window(arena, fields, &reply->window);
    while (type == ILAP_MSG_TOKENS && fields->rest.size)
        ILAP_PUSH(arena, &reply->token_ns, take_token_times(arena, fields));
    while (type == ILAP_MSG_USAGE && fields->rest.size)
        ILAP_PUSH(arena, &reply->usage, (double)ilap_take_number(fields));
    while (type == ILAP_MSG_SUBMITS && fields->rest.size)
        ILAP_PUSH(arena, &reply->submits_ns, (double)ilap_take_number(fields));
    while (type == ILAP_MSG_LENGTHS && fields->rest.size)
        ILAP_PUSH(arena, &reply->lengths, (double)ilap_take_number(fields));
    if (type == ILAP_MSG_FAILED_AT) reply->failed_at = ilap_take_number(fields);
    if (type == ILAP_MSG_CPU) reply->cpu_ns = fmax((double)ilap_take_number(fields), 1);
    if (type == ILAP_MSG_DEVICE) {
        ILAP_TAKE_STRUCT(fields, &reply->device);
        reply->device_remark = ilap_take_string(arena, fields);
    }
    if (type == ILAP_MSG_WAITS) {
        reply->waits.wait_ns = (double)ilap_take_number(fields);
        reply->waits.stolen_ns = (double)ilap_take_number(fields);
        reply->waits.threads = (double)ilap_take_number(fields);
        reply->waits.cpu_ns = (double)ilap_take_number(fields);
        reply->waits.starts_processes = ilap_take_number(fields);
    }
    if (type == ILAP_MSG_TOTALS) {
        reply->idle_cpu_ns = (double)ilap_take_number(fields);
        reply->calls_made = ilap_take_number(fields);
        reply->opening_ns = (double)ilap_take_number(fields);
    }
    return type >= ILAP_MSG_TOKENS ? ILAP_REPLY_PENDING : ILAP_REPLY_GARBLED;
}

void *ilap_inbox_room(ilap_inbox *inbox, size_t *size) {
    size_t had = inbox->received, head = sizeof inbox->header;
    *size = had < head ? head - had : head + inbox->header.size - had;
    return had < head ? (uint8_t *)&inbox->header + had : inbox->fields + (had - head);
}

static ilap_reply_state make_room(ilap_inbox *inbox, ilap_arena *arena, const ilap_reply *reply,
                                  ilap_error *error) {
    const ilap_message_header *header = &inbox->header;
    if (!ilap_header_is_sound(header)) return ILAP_REPLY_GARBLED;
    bool is_allowed = header->size <= MOST_MESSAGE_BYTES;
    if (reply->facts.count >= MOST_FACTS || reply->tensors.count >= MOST_OUTPUTS) {
        ilap_error_set(error,
                       "it gave more than %d notes or %d outputs at once, which is the limit",
                       MOST_FACTS, MOST_OUTPUTS);
        return ILAP_REPLY_REFUSED;
    }
    /* An output stays where it arrives. */
    inbox->fields =
        is_allowed
            ? ilap_room_for_fields(header->type == ILAP_MSG_TENSOR ? arena : &inbox->arena, header)
            : NULL;
    if (inbox->fields) return ILAP_REPLY_PENDING;
    ilap_error_set(error, "%s takes %s, and %s",
                   header->type == ILAP_MSG_TENSOR ? "an output" : "its answer",
                   ilap_format_size(&inbox->arena, (double)header->size),
                   is_allowed ? "there is no memory for it" : "the limit for one tensor is 4 GiB");
    return ILAP_REPLY_REFUSED;
}

ilap_reply_state ilap_inbox_fill(ilap_inbox *inbox, size_t size, ilap_arena *arena,
                                 ilap_reply *reply, ilap_error *error) {
    const ilap_message_header *header = &inbox->header;
    inbox->received += size;
    if (inbox->received < sizeof *header) return ILAP_REPLY_PENDING;
    ilap_reply_state state =
        inbox->fields ? ILAP_REPLY_PENDING : make_room(inbox, arena, reply, error);
    if (state == ILAP_REPLY_PENDING) {
        if (inbox->received < sizeof *header + header->size) return state;
        ilap_message_reader fields = {.rest = {inbox->fields, header->size}};
        state = read_message(arena, header->type, &fields, reply, error);
        if (fields.broken) state = ILAP_REPLY_GARBLED;
    }
    ilap_arena_free(&inbox->arena);
    inbox->fields = NULL;
    inbox->received = 0;
    return state;
}
