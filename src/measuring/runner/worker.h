/* The runner's handle on one worker process. Nothing that a worker does can block the runner past
 * a deadline, or make it ignore Ctrl-C. */
#pragma once

#include "core/platform/process.h"
#include "measuring/runner/log.h"
#include "measuring/runner/reply.h"

typedef struct ilap_worker_observer {
    void *context;
    void (*tick)(void *context); /* some times a second, while waiting */
    void (*log)(void *context, const char *bytes, size_t size); /* may be NULL */
} ilap_worker_observer;

typedef struct ilap_worker {
    ilap_arena arena;
    ilap_process process;
    bool unwinds; /* SIGINT makes it give up a request and close its model */
    bool is_stopped;
    bool is_idle;         /* it has answered every request, so it can be asked to exit */
    ilap_buffer request;  /* build a request here, then send it */
    ilap_bytes unsent[2]; /* of the request, and of the data that follows it */
    ilap_inbox inbox;
    ilap_log_tail log;
    ilap_worker_observer observer;
} ilap_worker;

/* The worker must stay at one address until it is closed. */
bool ilap_worker_start(ilap_worker *worker, const ilap_command *command,
                       ilap_worker_observer observer, ilap_error *error);

/* Starts sending `request`, resuming the worker if it is stopped. */
void ilap_worker_send(ilap_worker *worker);
/* The same, followed by data that is not copied, and must last until the answer. */
void ilap_worker_send_with(ilap_worker *worker, ilap_bytes data);

/* Waits for the answer, which is put in `arena`. `doing` completes "crashed while ...". The timeout
 * runs from the worker's last sign of life, and a pause that the request asks for is added to it.
 */
bool ilap_worker_await(ilap_worker *worker, ilap_arena *arena, const char *doing, double timeout_ns,
                       double pause_ns, ilap_reply *reply, ilap_error *error);

/* Stops it, so that its runtime's idle threads cannot spin. */
void ilap_worker_stop(ilap_worker *worker);

/* Has an idle worker begin to close its model, so that ilap_worker_close() has less to wait for. */
void ilap_worker_ask_to_exit(ilap_worker *worker);

/* Gives a worker that is idle, or unwinds, time to close its model, and kills any other. Safe to
 * repeat. Returns false, with the cause, if an idle worker did not exit cleanly. The log stays
 * readable. */
bool ilap_worker_close(ilap_worker *worker, double patience_ns, ilap_error *error);

#define ILAP_CLOSING_NS 10e9
