/* The one queue of a window's requests, and the record of how each was served. Any thread may use
 * it. */
#pragma once

#include <pthread.h>

#include "core/platform/cpu_clock.h"
#include "measuring/worker/timing.h"
#include "measuring/worker/tokens.h"

/* Its members are for queue.c, but for the first three, which others may read. */
typedef struct ilap_queue {
    ilap_window_request window;
    const ilap_request_list *inputs;
    uint64_t start_ns;

    pthread_mutex_t lock;
    ilap_arena arena;
    ilap_served *served;  /* in the order that they are due */
    size_t *token_places; /* for each: where its times are in `token_ns`, from 1; or 0 */
    ilap_counts token_ns;
    ilap_strings causes;
    /* Requests whose due time is known; that are due by now; that have been taken; and so on. */
    size_t known, due, taken, answered, wanted_unanswered;
    ilap_window_totals totals;
    ilap_cpu_clock cpu_clock;
    uint64_t start_cpu_ns;
} ilap_queue;

/* Takes the window and its arrivals from the message. False if they are past the limits. */
bool ilap_open_queue(ilap_queue *queue, ilap_message_reader *message,
                     const ilap_request_list *inputs);
void ilap_start_queue(ilap_queue *queue);
/* Sends the SERVED message. `busy_ns` is as in ilap_window_totals. */
void ilap_send_queue(ilap_queue *queue, uint64_t busy_ns);
void ilap_close_queue(ilap_queue *queue);

/* From the window's start. */
uint64_t ilap_queue_now_ns(const ilap_queue *queue);

/* The next request, which may not be due yet. NULL if none is known, or no more are needed. */
ilap_served *ilap_take_next(ilap_queue *queue);
/* When that one will be due; UINT64_MAX if there is none. */
uint64_t ilap_next_due_ns(ilap_queue *queue);

bool ilap_is_wanted(const ilap_queue *queue, const ilap_served *request);
/* False for a request that was taken, once there is no more reason to send it. */
bool ilap_is_still_needed(ilap_queue *queue, const ilap_served *request);
/* Checks for an overload first. */
bool ilap_is_given_up(ilap_queue *queue);

/* Ends a request, whose times are set. `failure` is NULL for a success. In a closed loop, its
 * client's next one is due after `pause_ns`. */
void ilap_finish_request(ilap_queue *queue, ilap_served *request, const char *failure,
                         ilap_tokens *tokens, uint64_t pause_ns);

/* Gives an adapter one of the window's inputs, if it has any. */
bool ilap_bind_input(const ilap_queue *queue, const ilap_adapter *adapter, void *state,
                     size_t input);
/* One of them, at random. */
size_t ilap_draw_input(const ilap_queue *queue, size_t request);
/* They do not outlast the window, so the adapter goes back to the worker's first inputs. */
void ilap_let_go_of_inputs(const ilap_queue *queue, const ilap_adapter *adapter, void *state,
                           const ilap_tensors *first);
