/* The worker's side of the channel, and the table that it offers to its adapter. A worker has one
 * of each, so they are not passed around. */
#pragma once

#include "core/tensor/tensor.h"
#include "measuring/protocol/protocol.h"

extern const ilap_host ilap_worker_host;

/* Takes an ilap_worker_role for the host to answer from, and returns its mode. */
ilap_mode ilap_host_read_role(ilap_arena *arena, ilap_message_reader *request);
/* Takes the {name, value} pairs that the host then answers from. */
void ilap_host_read_settings(ilap_arena *arena, ilap_message_reader *request);

/* Takes one more tensor for the host to offer, and returns them all. */
const ilap_tensors *ilap_host_add_input(ilap_arena *arena, ilap_message_reader *request);

/* Waits for a request, whose fields stay in `arena`; an input's in `lasting`, so that it needs no
 * copy, which would count as the model's peak memory. False when the runner has gone. */
bool ilap_host_receive(ilap_arena *arena, ilap_arena *lasting, ilap_message_type *type,
                       ilap_message_reader *request);

/* Sends a message whose fields are these numbers. */
void ilap_host_send(ilap_message_type type, const uint64_t *numbers, size_t count);

void ilap_host_send_message(const ilap_buffer *message);

/* What the adapter last passed to `fail`, cut to fit. */
void ilap_host_read_failure(char *cause, size_t capacity);

/* Gives the calling thread inputs of its own to offer. */
void ilap_host_enter_stream(void);

/* Takes the host's `turn_to` and `answered`. With no context, they do nothing. */
typedef struct ilap_flight_listener {
    void *context;
    void (*turn_to)(void *context, size_t slot);
    void (*answered)(void *context, const char *failure);
} ilap_flight_listener;
void ilap_host_listen(ilap_flight_listener given);

/* Sends what the adapter last passed to `fail`, or else that `step` failed. */
void ilap_host_send_failure(const char *step);

/* Has `input` answer with these from now on. */
void ilap_host_offer_inputs(const ilap_tensors *offered);

/* The count of values in one output of the latest run. `which` counts from 1. */
bool ilap_host_count_output(const ilap_adapter *adapter, void *state, uint64_t which,
                            uint64_t *values);

/* Whether the adapter has called `input`, since it was last offered any. */
bool ilap_host_has_lent_inputs(void);
