#include "runner/worker.h"

#include "base/units.h"
#include "platform/clock.h"
#include "platform/signals.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MS = 100, CHUNK = 1 << 16 };
#define CLOSING_IN_HASTE_NS (1 * ILAP_S)
#define UNWINDING_NS (5 * ILAP_S)

typedef enum { PENDING, DONE, FAILED, GARBLED, HUNG_UP } progress;

bool ilap_worker_start(ilap_worker *worker, const ilap_command *command,
                       ilap_worker_observer observer, ilap_error *error) {
    *worker = (ilap_worker){
        .request.arena = &worker->arena, .inbox.arena = &worker->arena, .observer = observer};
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
    ssize_t written = write(worker->process.channel, worker->request.data + worker->sent,
                            worker->request.size - worker->sent);
    if (written > 0) worker->sent += (size_t)written;
    if (written < 0 && errno != EAGAIN && errno != EINTR) worker->sent = worker->request.size;
}

void ilap_worker_send(ilap_worker *worker) {
    worker->sent = 0;
    worker->is_idle = false;
    write_some(worker);
    resume(worker);
}

/* Returns what read() did. */
static ssize_t read_log(ilap_worker *worker) {
    char chunk[CHUNK];
    ssize_t got = read(worker->process.log, chunk, sizeof chunk);
    if (got <= 0) return got;
    ilap_log_add(&worker->log, chunk, (size_t)got);
    if (worker->observer.log) worker->observer.log(worker->observer.context, chunk, (size_t)got);
    return got;
}

static progress read_events(ilap_arena *arena, ilap_message_reader *fields, ilap_reply *reply) {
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
            if (!event.name || ILAP_MAX(event.name, event.since) > reply->event_names.count)
                return GARBLED;
            ILAP_PUSH(arena, &call, event);
        }
        ILAP_PUSH(arena, &reply->events, call);
    }
    return PENDING;
}

static progress read_message(ilap_arena *arena, uint32_t type, ilap_message_reader *fields,
                             ilap_reply *reply, ilap_error *error) {
    if (type == ILAP_MSG_DONE) {
        while (fields->rest.size)
            ILAP_PUSH(arena, &reply->numbers, (double)ilap_take_number(fields));
        return DONE;
    }
    if (type == ILAP_MSG_FAILED) {
        ilap_error_set(error, "%s", ilap_take_string(arena, fields));
        ilap_error_hint(error, "%s", ilap_take_string(arena, fields));
        return FAILED;
    }
    if (type == ILAP_MSG_FACT) {
        uint64_t kind = ilap_take_number(fields);
        const char *key = ilap_take_string(arena, fields);
        if (kind >= ILAP_FACT_KINDS) return GARBLED;
        ILAP_PUSH(arena, &reply->facts,
                  {(ilap_fact_kind)kind, key, ilap_take_string(arena, fields)});
        return PENDING;
    }
    if (type == ILAP_MSG_TENSOR) {
        ilap_tensor tensor = ilap_take_tensor(arena, fields);
        if (!ilap_tensor_check_data(&tensor, error)) {
            ilap_error_context(error, "the output '%s'", tensor.name);
            return FAILED;
        }
        ILAP_PUSH(arena, &reply->tensors, tensor);
        return PENDING;
    }
    if (type == ILAP_MSG_EVENTS) return read_events(arena, fields, reply);
    while (type == ILAP_MSG_TOKENS && fields->rest.size) {
        ilap_numbers call = {0};
        for (uint64_t left = ilap_take_number(fields); left && !fields->broken; left--)
            ILAP_PUSH(arena, &call, (double)ilap_take_number(fields));
        ILAP_PUSH(arena, &reply->token_ns, call);
    }
    while (type == ILAP_MSG_SUBMITS && fields->rest.size)
        ILAP_PUSH(arena, &reply->submits_ns, (double)ilap_take_number(fields));
    if (type == ILAP_MSG_TOTALS) {
        reply->idle_cpu_ns = (double)ilap_take_number(fields);
        reply->calls_made = ilap_take_number(fields);
    }
    return type >= ILAP_MSG_TOKENS ? PENDING : GARBLED;
}

/* Reads until nothing more has come, never past the end of a message. */
static progress read_channel(ilap_worker *worker, ilap_arena *arena, ilap_reply *reply, bool *heard,
                             ilap_error *error) {
    ilap_buffer *inbox = &worker->inbox;
    for (;;) {
        ilap_message_header header = {0};
        if (inbox->size >= sizeof header) {
            memcpy(&header, inbox->data, sizeof header);
            if (!ilap_header_is_sound(&header)) return GARBLED;
        }
        size_t had = inbox->size, wanted = ILAP_MIN(sizeof header + header.size - had, CHUNK);
        if (!wanted) {
            ilap_message_reader fields = {
                .rest = {(const uint8_t *)inbox->data + sizeof header, header.size}};
            progress state = read_message(arena, header.type, &fields, reply, error);
            ilap_buffer_truncate(inbox, 0);
            *heard |= header.type == ILAP_MSG_ALIVE || header.type == ILAP_MSG_TENSOR;
            return fields.broken ? GARBLED : state;
        }
        ssize_t got = read(worker->process.channel, ilap_buffer_extend(inbox, wanted), wanted);
        ilap_buffer_truncate(inbox, had + (size_t)ILAP_MAX(got, 0));
        if (got <= 0) return got < 0 && (errno == EAGAIN || errno == EINTR) ? PENDING : HUNG_UP;
    }
}

/* Waits for the process to exit by itself, keeping its last words. */
static bool wait_for_exit(ilap_worker *worker, double patience_ns) {
    double in_haste_ns = fmin(patience_ns, worker->unwinds ? UNWINDING_NS : CLOSING_IN_HASTE_NS);
    uint64_t start = ilap_now_ns();
    for (;;) {
        bool exited = ilap_process_has_exited(&worker->process);
        ssize_t got = read_log(worker);
        if (exited && got <= 0) return true;
        if (ilap_since_ns(start) > (ilap_interrupted() ? in_haste_ns : patience_ns)) return exited;
        /* The pipe closes as the process exits, which ends this wait early. */
        if (got < 0) poll(&(struct pollfd){.fd = worker->process.log, .events = POLLIN}, 1, 10);
        if (got == 0) nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    }
}

static bool explain_death(ilap_worker *worker, const char *doing, ilap_error *error) {
    if (!wait_for_exit(worker, CLOSING_IN_HASTE_NS))
        return ILAP_FAIL(error, "the worker closed its channel while %s", doing);
    int status = ilap_process_end(&worker->process);
    ilap_error_set(error, "crashed while %s: the worker %s", doing,
                   ilap_describe_exit(&worker->arena, status));
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        ilap_error_hint(
            error,
            "The system does that when memory runs out. Try --exclusive, or smaller inputs.");
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGILL)
        ilap_error_hint(error,
                        "The runtime may be built for vector instructions that this CPU lacks.");
    return false;
}

static progress wait_once(ilap_worker *worker, ilap_arena *arena, ilap_reply *reply,
                          bool *log_is_open, bool *heard, ilap_error *error) {
    bool sending = worker->sent < worker->request.size;
    struct pollfd watched[] = {
        {.fd = worker->process.channel, .events = sending ? POLLIN | POLLOUT : POLLIN},
        {.fd = *log_is_open ? worker->process.log : -1, .events = POLLIN}};
    poll(watched, ILAP_COUNT(watched), TICK_MS);
    if (watched[1].revents) *log_is_open = read_log(worker) != 0;
    if (watched[0].revents & POLLOUT) write_some(worker);
    if (watched[0].revents & ~POLLOUT) return read_channel(worker, arena, reply, heard, error);
    /* A child of the worker may hold the channel open after the worker has died. */
    return !watched[0].revents && ilap_process_has_exited(&worker->process) ? HUNG_UP : PENDING;
}

bool ilap_worker_await(ilap_worker *worker, ilap_arena *arena, const char *doing, double timeout_ns,
                       double pause_ns, ilap_reply *reply, ilap_error *error) {
    *reply = (ilap_reply){0};
    progress state = PENDING;
    bool log_is_open = true;
    for (double silent_ns = 0; state == PENDING;) {
        if (ilap_interrupted()) return ILAP_FAIL(error, "interrupted while %s", doing);
        if (silent_ns > timeout_ns + pause_ns + ILAP_HEARTBEAT_NS) {
            read_log(worker);
            ilap_error_set(error, "timed out after %s while %s",
                           ilap_format_duration(&worker->arena, timeout_ns), doing);
            return ILAP_HINT(error, "If it really takes that long, raise --timeout.");
        }
        bool heard = false;
        uint64_t start = ilap_now_ns();
        state = wait_once(worker, arena, reply, &log_is_open, &heard, error);
        /* A wait much longer than a tick means that the tool itself was suspended. */
        silent_ns = heard ? 0 : silent_ns + fmin(ilap_since_ns(start), 2 * TICK_MS * ILAP_MS);
        if (worker->observer.tick) worker->observer.tick(worker->observer.context);
    }
    if (state == HUNG_UP) return explain_death(worker, doing, error);
    if (state == GARBLED)
        return ILAP_FAIL(
            error, "the worker sent garbage while %s: something else wrote to its descriptor %d",
            doing, ILAP_CHANNEL_FD);
    worker->is_idle = true;
    return state == DONE;
}

bool ilap_worker_close(ilap_worker *worker, double patience_ns, ilap_error *error) {
    bool clean = true, asked = worker->process.pid && worker->is_idle;
    if (asked) {
        shutdown(worker->process.channel, SHUT_WR);
        resume(worker);
        if (!wait_for_exit(worker, patience_ns))
            clean = ILAP_FAIL(error, "the worker hung while closing the model, and was killed");
    } else if (worker->process.pid && worker->unwinds) {
        shutdown(worker->process.channel, SHUT_RDWR);
        kill(worker->process.pid, SIGINT);
        resume(worker);
        wait_for_exit(worker, UNWINDING_NS);
    }
    int status = ilap_process_end(&worker->process);
    if (asked && clean && status != 0)
        clean = ILAP_FAIL(error, "the worker %s while closing the model",
                          ilap_describe_exit(&worker->arena, status));
    ilap_arena_free(&worker->arena);
    worker->request = worker->inbox = (ilap_buffer){.arena = &worker->arena};
    return clean;
}
