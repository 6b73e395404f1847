#include "measuring/runner/worker.h"

#include <math.h>
#include <time.h>

#include "core/base/units.h"
#include "core/platform/channel.h"
#include "core/platform/signals.h"
#include "core/platform/suspend.h"

enum { TICK_MS = 100, CHUNK = 1 << 16 };
#define QUICK_CLOSING_NS (1 * ILAP_S)
#define UNWINDING_NS (5 * ILAP_S)
/* A wait this far past its tick was no busy machine, but a paused one. */
#define FROZEN_NS (2 * ILAP_S)

bool ilap_worker_start(ilap_worker *worker, const ilap_command *command,
                       ilap_worker_observer observer, ilap_error *error) {
    *worker = (ilap_worker){.request.arena = &worker->arena, .observer = observer};
    return ilap_process_start(command, &worker->process, error);
}

static void resume(ilap_worker *worker) {
    if (worker->is_stopped) ilap_process_resume(&worker->process);
    worker->is_stopped = false;
}

void ilap_worker_stop(ilap_worker *worker) {
    if (!worker->process.pid || worker->is_stopped) return;
    ilap_process_stop(&worker->process);
    worker->is_stopped = true;
}

/* A worker that has gone shows when its channel is read. */
static void write_some(ilap_worker *worker) {
    ilap_bytes *rest = &worker->unsent[worker->unsent[0].size == 0];
    size_t written = ilap_process_write(&worker->process, rest->data, rest->size);
    if (written) *rest = (ilap_bytes){rest->data + written, rest->size - written};
}

void ilap_worker_send_with(ilap_worker *worker, ilap_bytes data) {
    worker->unsent[0] = (ilap_bytes){(const uint8_t *)worker->request.data, worker->request.size};
    worker->unsent[1] = data;
    worker->is_idle = false;
    write_some(worker);
    resume(worker);
}

void ilap_worker_send(ilap_worker *worker) { ilap_worker_send_with(worker, (ilap_bytes){0}); }

/* Returns what ilap_process_read() did. */
static ssize_t read_log(ilap_worker *worker) {
    char chunk[CHUNK];
    ssize_t got = ilap_process_read(&worker->process, ILAP_LOG, chunk, sizeof chunk);
    if (got <= 0) return got;
    ilap_log_add(&worker->log, chunk, (size_t)got);
    if (worker->observer.log) worker->observer.log(worker->observer.context, chunk, (size_t)got);
    return got;
}

/* Reads until nothing more has come, or a message has ended. */
static ilap_reply_state read_channel(ilap_worker *worker, ilap_arena *arena, ilap_reply *reply,
                                     bool *heard, ilap_error *error) {
    ilap_inbox *inbox = &worker->inbox;
    for (;;) {
        size_t wanted;
        void *room = ilap_inbox_room(inbox, &wanted);
        ssize_t got = ilap_process_read(&worker->process, ILAP_REPLIES, room, wanted);
        if (got <= 0) return got == ILAP_NOTHING_YET ? ILAP_REPLY_PENDING : ILAP_REPLY_HUNG_UP;
        ilap_reply_state state = ilap_inbox_fill(inbox, (size_t)got, arena, reply, error);
        if (inbox->received) continue;
        *heard |= inbox->header.type == ILAP_MSG_ALIVE || inbox->header.type == ILAP_MSG_TENSOR;
        return state;
    }
}

/* Waits for the process to exit by itself, keeping its last words. */
static bool wait_for_exit(ilap_worker *worker, double patience_ns) {
    double after_interrupt_ns =
        fmin(patience_ns, worker->unwinds ? UNWINDING_NS : QUICK_CLOSING_NS);
    uint64_t start = ilap_awake_ns();
    for (;;) {
        bool exited = ilap_process_has_exited(&worker->process);
        ssize_t got = read_log(worker);
        if (exited && got <= 0) return true;
        if (ilap_since_ns(start) > (ilap_interrupted() ? after_interrupt_ns : patience_ns))
            return exited;
        /* The pipe closes as the process exits, which ends this wait early. */
        if (got == ILAP_NOTHING_YET) ilap_process_wait(&worker->process, ILAP_LOG, 10);
        if (got == 0) nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    }
}

static bool explain_death(ilap_worker *worker, const char *doing, ilap_error *error) {
    if (!wait_for_exit(worker, QUICK_CLOSING_NS))
        return ILAP_FAIL(error, "the worker closed its channel while %s", doing);
    int status = ilap_process_end(&worker->process);
    ilap_error_set(error, "crashed while %s: the worker %s", doing,
                   ilap_describe_exit(&worker->arena, status));
    if (ilap_exit_may_be_for_memory(status))
        ilap_error_hint(
            error,
            "The system does that when memory runs out. Try --exclusive, or smaller inputs.");
    if (ilap_exit_is_for_instruction(status))
        ilap_error_hint(error,
                        "The runtime may be built for vector instructions that this CPU lacks.");
    return false;
}

static ilap_reply_state wait_once(ilap_worker *worker, ilap_arena *arena, ilap_reply *reply,
                                  bool *log_is_open, bool *heard, ilap_error *error) {
    bool sending = worker->unsent[0].size || worker->unsent[1].size;
    uint64_t start = ilap_awake_ns();
    unsigned ready = ilap_process_wait(&worker->process,
                                       ILAP_REPLIES | (sending ? ILAP_ROOM_FOR_REQUESTS : 0U) |
                                           (*log_is_open ? ILAP_LOG : 0U),
                                       TICK_MS);
    double waited_ns = ilap_since_ns(start);
    if (waited_ns > FROZEN_NS) {
        ilap_note_suspension((uint64_t)waited_ns);
        reply->was_suspended = true;
    }
    if (ready & ILAP_LOG) *log_is_open = read_log(worker) != 0;
    if (ready & ILAP_ROOM_FOR_REQUESTS) write_some(worker);
    if (ready & ILAP_REPLIES) return read_channel(worker, arena, reply, heard, error);
    /* A child of the worker may hold the channel open after the worker has died. */
    return !(ready & ILAP_ROOM_FOR_REQUESTS) && ilap_process_has_exited(&worker->process)
               ? ILAP_REPLY_HUNG_UP
               : ILAP_REPLY_PENDING;
}

bool ilap_worker_await(ilap_worker *worker, ilap_arena *arena, const char *doing, double timeout_ns,
                       double pause_ns, ilap_reply *reply, ilap_error *error) {
    *reply = (ilap_reply){0};
    ilap_reply_state state = ILAP_REPLY_PENDING;
    bool log_is_open = true;
    for (double silent_ns = 0; state == ILAP_REPLY_PENDING;) {
        if (ilap_interrupted()) return ILAP_FAIL(error, "interrupted while %s", doing);
        if (silent_ns > timeout_ns + pause_ns + ILAP_HEARTBEAT_NS) {
            read_log(worker);
            reply->timed_out = true;
            ilap_error_set(error, "timed out after %s while %s",
                           ilap_format_duration(&worker->arena, timeout_ns), doing);
            return ILAP_HINT(error, "If it really takes that long, raise --timeout.");
        }
        bool heard = false;
        uint64_t start = ilap_awake_ns();
        state = wait_once(worker, arena, reply, &log_is_open, &heard, error);
        /* A wait much longer than a tick is the tool's own delay, not the worker's. */
        silent_ns = heard ? 0 : silent_ns + fmin(ilap_since_ns(start), 2 * TICK_MS * ILAP_MS);
        if (worker->observer.tick) worker->observer.tick(worker->observer.context);
    }
    if (state == ILAP_REPLY_HUNG_UP) return explain_death(worker, doing, error);
    if (state == ILAP_REPLY_GARBLED)
        return ILAP_FAIL(error, "the worker sent garbage while %s: something else wrote to its %s",
                         doing, ilap_channel_name);
    worker->is_idle = state != ILAP_REPLY_REFUSED;
    reply->was_suspended |= ilap_process_was_stopped(&worker->process);
    return state == ILAP_REPLY_DONE;
}

void ilap_worker_ask_to_exit(ilap_worker *worker) {
    if (!worker->process.pid || !worker->is_idle) return;
    ilap_process_end_requests(&worker->process);
    resume(worker);
}

bool ilap_worker_close(ilap_worker *worker, double patience_ns, ilap_error *error) {
    bool clean = true, asked = worker->process.pid && worker->is_idle;
    if (asked) {
        ilap_worker_ask_to_exit(worker);
        if (!wait_for_exit(worker, patience_ns))
            clean = ILAP_FAIL(error, "the worker hung while closing the model, and was killed");
    } else if (worker->process.pid && worker->unwinds) {
        ilap_process_interrupt(&worker->process);
        resume(worker);
        wait_for_exit(worker, UNWINDING_NS);
    }
    int status = ilap_process_end(&worker->process);
    if (asked && clean && status != 0)
        clean = ILAP_FAIL(error, "the worker %s while closing the model",
                          ilap_describe_exit(&worker->arena, status));
    ilap_arena_free(&worker->arena);
    ilap_arena_free(&worker->inbox.arena);
    worker->request = (ilap_buffer){.arena = &worker->arena};
    worker->inbox = (ilap_inbox){0};
    return clean;
}
