/* A worker's answer, from the bytes that it sent. They may be anything: the user's code shares the
 * process. */
#pragma once

#include "measuring/runner/parts.h"
#include "measuring/runner/recording.h"

/* What a worker saw in a window. Each outcome has its cause, and an answered request's times are in
 * order. */
typedef struct ilap_window_log {
    ilap_window_totals totals;
    ilap_strings causes;
    ILAP_LIST(ilap_served) served;
    ilap_series token_ns; /* for each request */
} ilap_window_log;

typedef struct ilap_reply {
    ilap_numbers numbers;
    ilap_facts facts; /* there even when the request failed */
    ilap_tensors tensors;
    ILAP_LIST(ilap_numbers) token_ns; /* for each timed call, if the model counts tokens */
    ilap_numbers submits_ns, lengths, usage;
    ilap_window_log window;
    size_t failed_at; /* the request that failed, from 1; or 0 */
    ilap_waits waits;
    double cpu_ns; /* of the timed calls; 0 if it is not known */
    ilap_device_times device;
    const char *device_remark; /* what those times are, or why they are not known */
    double idle_cpu_ns;
    size_t calls_made;
    double opening_ns; /* the first call, timed or not */
    ilap_strings event_names;
    ILAP_LIST(ilap_events) events; /* for each timed call, if phases were asked for */
    bool timed_out;
    bool was_suspended; /* something stopped the worker meanwhile, so its times mean nothing */
} ilap_reply;

typedef enum ilap_reply_state {
    ILAP_REPLY_PENDING,
    ILAP_REPLY_DONE,
    ILAP_REPLY_FAILED,  /* the worker says so, and awaits the next request */
    ILAP_REPLY_REFUSED, /* it is past a limit, and the rest of it is unread */
    ILAP_REPLY_GARBLED,
    ILAP_REPLY_HUNG_UP
} ilap_reply_state;

/* One message, as it comes in. Zero is an empty one. */
typedef struct ilap_inbox {
    ilap_arena arena;
    ilap_message_header header;
    uint8_t *fields;
    size_t received; /* of the header and the fields */
} ilap_inbox;

/* Where the next bytes go, and how many are wanted: never none, nor past the end of the message. */
void *ilap_inbox_room(ilap_inbox *inbox, size_t *size);

/* Counts bytes that were put there. A message that is then whole is added to the reply, in `arena`,
 * and leaves `received` at 0. The error is set when it failed or was refused. */
ilap_reply_state ilap_inbox_fill(ilap_inbox *inbox, size_t size, ilap_arena *arena,
                                 ilap_reply *reply, ilap_error *error);
