#include "measuring/worker/streams.h"

#include <string.h>

#include "core/platform/channel.h"
#include "core/platform/clock.h"
#include "core/platform/move.h"
#include "core/platform/threads.h"
#include "measuring/worker/host.h"
#include "native.h"

enum { LONGEST_CAUSE = 300 };

typedef enum { NO_TASK, TASK_OPEN, TASK_SERVE, TASK_CLOSE } task;

typedef struct {
    void *state;
    bool is_open;
    pthread_t thread;
    task task;         /* it sets this back when it has done it */
    uint64_t heard_ns; /* when it last showed the runner that it is alive */
    ilap_tokens tokens;
} stream;

static struct {
    const ilap_adapter *adapter;
    const char *model;
    const ilap_tensors *inputs;
    ilap_queue *queue;
    _Atomic bool is_abandoned; /* by the runner */
    ilap_arena arena;
    ILAP_LIST(stream *) streams;
    pthread_mutex_t lock; /* for their tasks */
    pthread_cond_t changed;
} all = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

static void set_waiting(bool is_waiting) {
    if (all.adapter->waiting) all.adapter->waiting(is_waiting);
}

/* Only the first stream speaks for them. If another hangs, the first falls silent at the window's
 * end. */
static void show_life(stream *s) {
    uint64_t now_ns = ilap_now_ns();
    if (s != all.streams.items[0] || now_ns - s->heard_ns < ILAP_HEARTBEAT_NS) return;
    s->heard_ns = now_ns;
    ilap_host_send(ILAP_MSG_ALIVE, NULL, 0);
    if (ilap_is_abandoned()) all.is_abandoned = true;
}

/* Sets the request's start. False if it is no longer needed. */
static bool wait_until_due(stream *s, ilap_served *request) {
    request->start_ns = ilap_queue_now_ns(all.queue);
    if (request->start_ns >= request->due_ns) return true;
    bool is_needed = true;
    set_waiting(true);
    /* A sleep ends late, so the last of a wait is spent awake. */
    while (is_needed && request->start_ns + ILAP_WAKING_NS < request->due_ns) {
        uint64_t sleep_ns =
            ILAP_MIN(request->due_ns - request->start_ns - ILAP_WAKING_NS, ILAP_HEARTBEAT_NS);
        nanosleep(&(struct timespec){.tv_nsec = (long)sleep_ns}, NULL);
        if (sleep_ns == ILAP_HEARTBEAT_NS) show_life(s);
        is_needed = !all.is_abandoned && ilap_is_still_needed(all.queue, request);
        request->start_ns = ilap_queue_now_ns(all.queue);
    }
    while (is_needed && request->start_ns < request->due_ns)
        request->start_ns = ilap_queue_now_ns(all.queue);
    /* A wait for an interpreter's lock is the target's doing, and counts as part of its call. */
    set_waiting(false);
    return is_needed;
}

static bool prepare(void *state) {
    const ilap_adapter *adapter = all.adapter;
    return !(adapter->reset && adapter->reset(state)) &&
           !(adapter->synchronize && adapter->synchronize(state));
}

static bool call(void *state) {
    return !all.adapter->run(state) &&
           !(all.adapter->synchronize && all.adapter->synchronize(state));
}

/* A stream takes its request before that is due, so it is ready in time unless there is a queue. */
static void serve(stream *s) {
    ilap_queue *queue = all.queue;
    uint64_t free_ns = 0;
    for (ilap_served *request; !all.is_abandoned && (request = ilap_take_next(queue));
         show_life(s)) {
        bool is_ready =
            ilap_bind_input(queue, all.adapter, s->state, request->input) && prepare(s->state);
        if (!wait_until_due(s, request)) break;
        bool succeeded = is_ready && call(s->state);
        request->end_ns = ilap_queue_now_ns(queue);
        request->taken_ns = ILAP_MAX(request->due_ns, free_ns);
        free_ns = request->end_ns;
        char cause[LONGEST_CAUSE];
        if (!succeeded) ilap_host_read_failure(cause, sizeof cause);
        ilap_finish_request(queue, request, succeeded ? NULL : cause, &s->tokens, 0);
    }
    ilap_let_go_of_inputs(queue, all.adapter, s->state, all.inputs);
}

/* Its first call may compile or allocate, so it is made here, while no other stream runs. If it
 * fails, the later ones will show that. */
static bool open_stream(stream *s) {
    const ilap_adapter *adapter = all.adapter;
    s->is_open =
        (adapter->open_stream ? adapter->open_stream(all.streams.items[0]->state, &s->state)
                              : adapter->open(&ilap_worker_host, all.model, &s->state)) == 0;
    if (!s->is_open ||
        (adapter->bind && adapter->bind(s->state, all.inputs->items, all.inputs->count)) ||
        (adapter->choose && adapter->choose(s->state, 0)))
        return false;
    if (prepare(s->state)) call(s->state);
    s->tokens.ready_ns.count = 0;
    return true;
}

static void close_stream(stream *s) {
    void (*close)(void *) =
        all.adapter->open_stream ? all.adapter->close_stream : all.adapter->close;
    if (s->is_open && close) close(s->state);
    s->is_open = false;
}

/* Ends the stream's task, and waits for its next. */
static task next_task(stream *s) {
    pthread_mutex_lock(&all.lock);
    s->task = NO_TASK;
    pthread_cond_broadcast(&all.changed);
    while (s->task == NO_TASK) pthread_cond_wait(&all.changed, &all.lock);
    task next = s->task;
    pthread_mutex_unlock(&all.lock);
    return next;
}

static void *live(void *context) {
    stream *s = context;
    ilap_host_enter_stream();
    ilap_note_tokens_in(&s->tokens);
    ilap_wake_on_time();
    for (task next = TASK_OPEN;; next = next_task(s)) {
        set_waiting(false);
        if (next == TASK_SERVE) serve(s);
        if (next == TASK_CLOSE || (next == TASK_OPEN && !open_stream(s))) close_stream(s);
        set_waiting(true);
        if (next == TASK_CLOSE) return NULL;
    }
}

/* To the streams from `first` up to `end`. */
static void give_task(size_t first, size_t end, task given) {
    pthread_mutex_lock(&all.lock);
    for (size_t i = first; i < end; i++) all.streams.items[i]->task = given;
    pthread_cond_broadcast(&all.changed);
    pthread_mutex_unlock(&all.lock);
}

static void await_tasks(void) {
    set_waiting(true);
    pthread_mutex_lock(&all.lock);
    ILAP_EACH (s, &all.streams)
        while ((*s)->task != NO_TASK) pthread_cond_wait(&all.changed, &all.lock);
    pthread_mutex_unlock(&all.lock);
    set_waiting(false);
}

static bool add_stream(void) {
    stream *s = ILAP_NEW(&all.arena, stream, 1);
    s->task = TASK_OPEN;
    ILAP_PUSH(&all.arena, &all.streams, s);
    int failure = ilap_start_thread(&s->thread, live, s);
    if (failure) {
        all.streams.count--;
        return !ilap_worker_host.fail(
            ilap_format(&all.arena, "cannot start a stream's thread: %s", strerror(failure)),
            "Lower --streams.");
    }
    await_tasks();
    ilap_host_send(ILAP_MSG_ALIVE, NULL, 0);
    return s->is_open;
}

bool ilap_open_streams(const ilap_adapter *adapter, void *state, const char *model,
                       const ilap_tensors *inputs, size_t count) {
    if (!all.streams.count) {
        all.adapter = adapter;
        all.model = model;
        all.inputs = inputs;
        ILAP_PUSH(&all.arena, &all.streams, ILAP_NEW(&all.arena, stream, 1));
        all.streams.items[0]->state = state;
        ilap_wake_on_time();
    }
    while (all.streams.count < count)
        if (!add_stream()) return false;
    return !adapter->choose || adapter->choose(state, 0) == 0;
}

bool ilap_serve_in_streams(ilap_queue *queue) {
    const ilap_window_request *window = &queue->window;
    stream *first = all.streams.items[0];
    all.queue = queue;
    ilap_start_queue(queue);
    /* With no more streams than clients, one that comes free always finds a request. */
    give_task(1, window->clients ? ILAP_MIN(window->clients, window->streams) : window->streams,
              TASK_SERVE);
    ilap_note_tokens_in(&first->tokens);
    serve(first);
    ilap_note_tokens_in(NULL);
    await_tasks();
    ilap_send_queue(queue, 0);
    return !all.is_abandoned;
}

void ilap_close_streams(void) {
    for (size_t i = 1; i < all.streams.count; i++) {
        set_waiting(true);
        give_task(i, i + 1, TASK_CLOSE);
        pthread_join(all.streams.items[i]->thread, NULL);
        set_waiting(false);
    }
}
