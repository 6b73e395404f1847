/* The messages between the runner and a worker, on the worker's channel.
 *
 * The runner sends one request at a time. The worker answers with any number of FACT, TENSOR and
 * ALIVE messages, and then DONE or FAILED. Both ends come from one build, so numbers are in native
 * order. The end of the stream tells the worker to close its model and exit. */
#pragma once

#include "core/base/buffer.h"
#include "core/platform/files.h"
#include "core/tensor/tensor.h"

typedef enum ilap_message_type {
    ILAP_MSG_OPEN = 1, /* an ilap_worker_role, adapter, model, {name, value}... -> DONE {load_ns} */
    ILAP_MSG_PROBE,    /* the same, with no model -> FACT..., DONE */
    ILAP_MSG_INPUT,    /* tensor -> DONE; after OPEN, it gives an input new values */
    ILAP_MSG_BIND,     /* -> DONE */
    ILAP_MSG_TIME,     /* an ilap_block_request's numbers, {a count of tensors, the tensors}... ->
                          WAITS, CPU, TOKENS, SUBMITS, LENGTHS, TOTALS, EVENTS, DEVICE,
                          DONE {sample_ns...} */
    ILAP_MSG_DESCRIBE, /* -> FACT..., DONE */
    ILAP_MSG_OUTPUTS,  /* -> TENSOR..., DONE */
    ILAP_MSG_CHECK,    /* -> DONE */
    ILAP_MSG_CAPTURE,  /* folder, calls -> FACT..., DONE */

    ILAP_MSG_PROFILE,  /* path -> DONE */
    ILAP_MSG_TOKENIZE, /* as OPEN, with the settings "texts" and "ids" -> DONE */
    ILAP_MSG_WINDOW,   /* an ilap_window_request's numbers, its arrivals, {a count of tensors, the
                          tensors}... -> SERVED, DONE */

    ILAP_MSG_DONE,
    ILAP_MSG_FAILED,    /* message, hint */
    ILAP_MSG_FACT,      /* kind, key, value */
    ILAP_MSG_TENSOR,    /* tensor */
    ILAP_MSG_TOKENS,    /* for each timed call: a count, and that many token times */
    ILAP_MSG_SUBMITS,   /* for each timed call, the time until `run` returned */
    ILAP_MSG_LENGTHS,   /* for each timed call, the count of values in the output that was named */
    ILAP_MSG_FAILED_AT, /* before FAILED: which of the requests that came with TIME it was on, from
                           1 */
    ILAP_MSG_WAITS,     /* the numbers of an ilap_waits, where the kernel counts them */
    ILAP_MSG_TOTALS, /* the CPU time used during the pause, the worker's count of calls so far, and
                        the time of the request's first call, timed or not */
    ILAP_MSG_EVENTS, /* a count of names, the names, and for each timed call: a count of events, and
                      * that many of an ilap_event's numbers */
    ILAP_MSG_USAGE,  /* for each timed call, the tokens that it read and made */
    ILAP_MSG_SERVED, /* an ilap_window_totals' numbers; a count of causes, the causes; and for each
                      * request an ilap_served's numbers, a count, and that many token times */
    ILAP_MSG_CPU,    /* the CPU time of the timed calls */
    ILAP_MSG_DEVICE, /* the ilap_device_times of the timed calls; what they are, or why not known */
    ILAP_MSG_ALIVE,  /* a call has ended, in a long block; as a request: -> DONE */
} ilap_message_type;

typedef enum ilap_fact_kind {
    ILAP_FACT_WARNING,   /* code, message */
    ILAP_FACT_RUNTIME,   /* name, version */
    ILAP_FACT_EFFECTIVE, /* setting, value */
    ILAP_FACT_PLACEMENT, /* device, nodes */
    ILAP_FACT_ASKED,     /* "device", the device */
    ILAP_FACT_DEVICE,    /* name, description */
    ILAP_FACT_CAPTURE,   /* kind, path */
    ILAP_FACT_NOTE,
    ILAP_FACT_KINDS
} ilap_fact_kind;

typedef struct ilap_worker_role {
    ilap_mode mode;
    bool will_describe;
    const char *folder; /* may be NULL */
} ilap_worker_role;

#define ILAP_ANY_CPU UINT64_MAX

/* Requests may come with it. The timed calls take the last of them, one each; where there is only
 * one, they all take that. The untimed calls take the first. With none, all take the first inputs.
 */
typedef struct ilap_block_request {
    uint64_t calls;
    /* Untimed calls come first, until both of these are reached. */
    uint64_t rewarm_calls, rewarm_ns;
    /* The worker sleeps this long once it has timed `pause_after` calls; never, if that is 0. */
    uint64_t pause_ns, pause_after;
    uint64_t workload;       /* for an adapter that has several */
    uint64_t start_cpu;      /* that the calling thread moves to first; or ILAP_ANY_CPU */
    uint64_t counted_output; /* whose values to count after each timed call, from 1; or 0 */
    uint64_t times_device;   /* which slows the calls */
} ilap_block_request;

/* Either may be ILAP_UNKNOWN_NS. */
typedef struct ilap_device_times {
    uint64_t work_ns, copy_ns;
} ilap_device_times;

/* A span in which requests arrive, whether or not the model keeps up. Times count from its start.
 *
 * The requests that are due by `end_ns` are the wanted ones. Later ones are sent only while one of
 * those is unanswered, so that the last of them meets the same load as the others. Each request
 * takes one of the inputs that came with the message, at random. */
typedef struct ilap_window_request {
    uint64_t streams;
    uint64_t clients;  /* each sends a request when its last is answered; 0 where arrivals follow */
    uint64_t requests; /* the most that may be sent; or the count of arrivals */
    uint64_t end_ns;
    uint64_t fewest_wanted, most_wanted; /* these outrank `end_ns` */
    /* From `judge_from_ns` on, the window is given up if more requests are unanswered than
     * `most_unanswered`, and than it could serve in `horizon_ns` at its pace so far. */
    uint64_t judge_from_ns, most_unanswered, horizon_ns;
    uint64_t patience_ns; /* for an answer, from an adapter that can abandon a call */
    uint64_t pause_ns;    /* of such an adapter's client, after a failure */
    uint64_t seed;
    uint64_t takes_inputs_in_order; /* and not at random */
} ilap_window_request;

/* Of all in one window, and of the requests that may be in flight at once. */
enum { ILAP_MOST_WINDOW_REQUESTS = 1 << 21, ILAP_MOST_STREAMS = 10000, ILAP_MOST_CAUSES = 16 };

/* Any other outcome is a failure, whose cause is that much past ILAP_FIRST_CAUSE in the list. */
enum { ILAP_NOT_ANSWERED, ILAP_SUCCEEDED, ILAP_FIRST_CAUSE };

/* One request of a window. Its times are in order. */
typedef struct ilap_served {
    uint64_t due_ns;
    uint64_t taken_ns; /* when it was due and had a free stream */
    uint64_t start_ns, end_ns;
    uint64_t outcome;
    uint64_t input;                           /* which of the message's it took */
    uint64_t prompt_tokens, generated_tokens; /* where the adapter counts them */
} ilap_served;

typedef struct ilap_window_totals {
    uint64_t wanted;      /* the first so many requests */
    uint64_t given_up_ns; /* 0 if it was not */
    uint64_t took_ns;
    uint64_t busy_ns; /* for which the one thread that sends and receives ran or could have; or 0 */
    uint64_t cpu_ns;  /* of the whole worker; 0 if it is not known */
} ilap_window_totals;

/* A struct that has only such numbers goes through a message as it is. */
#define ILAP_PUT_STRUCT(message, record) ilap_put_bytes(message, record, sizeof *(record))
#define ILAP_TAKE_STRUCT(reader, record) ilap_take_bytes(reader, record, sizeof *(record))

/* What the kernel counted over a block's timed calls. There are no threads where it keeps no count.
 */
typedef struct ilap_waits {
    double wait_ns;   /* that its threads could have run, and had no core */
    double stolen_ns; /* from them by a hypervisor; 0 if any slept, since it cannot be told then */
    double threads;   /* that were busy */
    double cpu_ns;    /* of the worker's whole life */
    bool starts_processes;
} ilap_waits;

typedef enum ilap_event_kind { ILAP_EVENT_BEGIN, ILAP_EVENT_END, ILAP_EVENT_MARK } ilap_event_kind;

/* Something that a target recorded in a call. Names count from 1 in the message's list. */
typedef struct ilap_event {
    uint64_t kind, name;
    uint64_t since;  /* a mark's phase, or 0 */
    uint64_t thread; /* 0 is the one that makes the call */
    uint64_t
        at_ns; /* from the call's start; only a mark that was dated outside it is past its end */
} ilap_event;

enum { ILAP_MOST_PHASE_NAMES = 1024, ILAP_MOST_CALL_EVENTS = 1 << 16 };

/* A worker that is timing calls is silent for at most this long, plus one call or pause. */
#define ILAP_HEARTBEAT_NS 100000000U

typedef struct ilap_message_header {
    uint32_t magic, type;
    uint64_t size; /* of what follows */
} ilap_message_header;

/* Whether this is a header at all, and not stray output. */
bool ilap_header_is_sound(const ilap_message_header *header);

enum { ILAP_DATA_ALIGNMENT = 64 };

/* Where to receive a message, so that a tensor's data in it starts on a cache line. NULL when there
 * is no memory. */
uint8_t *ilap_room_for_fields(ilap_arena *arena, const ilap_message_header *header);

/* Empties the buffer and starts a message in it. Each ilap_put adds a field and keeps it whole. */
void ilap_begin_message(ilap_buffer *message, ilap_message_type type);
void ilap_put_bytes(ilap_buffer *message, const void *bytes, size_t count);
void ilap_put_number(ilap_buffer *message, uint64_t value);
void ilap_put_numbers(ilap_buffer *message, const uint64_t *values, size_t count);
void ilap_put_string(ilap_buffer *message, const char *text);
/* Ends a message with a tensor, but for its data, which the caller sends right after the buffer. */
void ilap_put_tensor_without_data(ilap_buffer *message, const ilap_tensor *tensor);
/* A count, and that many tensors with their data. */
void ilap_put_tensors(ilap_buffer *message, const ilap_tensors *tensors);

/* Reads the fields after a header. Past the end it gives zeros and empty text, and sets `broken`.
 */
typedef struct ilap_message_reader {
    ilap_bytes rest;
    bool broken;
} ilap_message_reader;

void ilap_take_bytes(ilap_message_reader *reader, void *into, size_t size);
uint64_t ilap_take_number(ilap_message_reader *reader);
const char *ilap_take_string(ilap_arena *arena, ilap_message_reader *reader);
/* Its data stays in the message. Its shape is not checked against its size. */
ilap_tensor ilap_take_tensor(ilap_arena *arena, ilap_message_reader *reader);
ilap_tensors ilap_take_tensors(ilap_arena *arena, ilap_message_reader *reader);
