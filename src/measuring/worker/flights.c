#include "measuring/worker/flights.h"

#include <stdio.h>

#include "core/platform/clock.h"
#include "core/platform/move.h"
#include "core/platform/threads.h"
#include "measuring/worker/host.h"

/* Answers that have come must not wait behind a long burst of sending. */
enum { MOST_SENT_AT_ONCE = 16 };

typedef struct {
    ilap_served *request; /* NULL while it is free */

    ilap_tokens tokens;
} slot;

typedef struct {
    const ilap_adapter *adapter;
    void *state;
    ilap_queue *queue;
    slot *slots, *turned_to;
    /* The one that came free last is used first, which keeps few connections open. */
    size_t *free, free_count;
    size_t sent;
    bool was_given_up;
    uint64_t succeeded_ns, failed_ns; /* the latest of each */
    uint64_t deadline_ns;             /* for the answers that are still to come */
    uint64_t unblocked_ns;            /* when a slot last came free with none to spare */
} flights;

static void turn_to(void *context, size_t index) {
    flights *f = context;
    f->turned_to =
        index < f->queue->window.streams && f->slots[index].request ? &f->slots[index] : NULL;
    ilap_note_tokens_in(f->turned_to ? &f->turned_to->tokens : NULL);
}

static void answered(void *context, const char *failure) {
    flights *f = context;
    slot *s = f->turned_to;
    if (!s) return;
    s->request->end_ns = ilap_queue_now_ns(f->queue);
    if (!failure)
        f->succeeded_ns = s->request->end_ns;
    else
        f->failed_ns = s->request->end_ns;
    if (!f->free_count) f->unblocked_ns = s->request->end_ns;
    /* While it goes on answering, the others are only waiting their turn. */
    if (!f->was_given_up) f->deadline_ns = s->request->end_ns + f->queue->window.patience_ns;
    ilap_finish_request(f->queue, s->request, failure, &s->tokens,
                        failure ? f->queue->window.pause_ns : 0);
    s->request = NULL;
    f->turned_to = NULL;
    f->free[f->free_count++] = (size_t)(s - f->slots);
}

/* The next request is made ready at once, so that it is not late for that. */
static bool send_one(flights *f, ilap_served *request) {
    size_t index = f->free[--f->free_count];
    f->slots[index].request = request;
    request->taken_ns = ILAP_MAX(request->due_ns, f->unblocked_ns);
    request->start_ns = ilap_queue_now_ns(f->queue);
    if (ilap_is_wanted(f->queue, request))
        f->deadline_ns = request->start_ns + f->queue->window.patience_ns;
    return f->adapter->send(f->state, index) == 0 &&
           ilap_bind_input(f->queue, f->adapter, f->state, ilap_draw_input(f->queue, ++f->sent));
}

static bool send_those_due(flights *f) {
    for (int i = 0; i < MOST_SENT_AT_ONCE && f->free_count &&
                    ilap_next_due_ns(f->queue) <= ilap_queue_now_ns(f->queue);
         i++) {
        ilap_served *request = ilap_take_next(f->queue);
        if (request && !send_one(f, request)) return false;
    }
    return true;
}

/* A request that had all its time has failed. The others, and those of a queue that was given up,
 * were only cut off. */
static void abandon_the_rest(flights *f) {
    uint64_t now_ns = ilap_queue_now_ns(f->queue), patience_ns = f->queue->window.patience_ns;
    char cause[64];
    snprintf(cause, sizeof cause, "no answer within %.3g s", (double)patience_ns / 1e9);
    for (size_t i = 0; i < f->queue->window.streams; i++) {
        const ilap_served *request = f->slots[i].request;
        if (!request) continue;
        f->adapter->abandon(f->state, i);
        turn_to(f, i);
        if (!f->was_given_up && now_ns - request->start_ns >= patience_ns) answered(f, cause);
    }
}

static bool serve(flights *f) {
    ilap_queue *queue = f->queue;

    for (uint64_t heard_ns = 0;;) {
        if (!send_those_due(f)) return false;
        uint64_t due_ns = ilap_next_due_ns(queue), now_ns = ilap_queue_now_ns(queue);
        bool is_in_flight = f->free_count < queue->window.streams;
        if (!f->was_given_up && ilap_is_given_up(queue)) {
            f->was_given_up = true;
            f->deadline_ns = now_ns + queue->window.horizon_ns;
        }
        /* A request that is still to come has its own time, however long the wait for it. */
        bool expects_more = due_ns <= queue->window.end_ns && f->free_count;
        /* To end with the last arrival would raise a low rate, which a server may ration. */
        if (due_ns == UINT64_MAX && !queue->window.clients && !f->was_given_up &&
            now_ns < queue->window.end_ns)
            due_ns = queue->window.end_ns;
        if (is_in_flight ? now_ns > f->deadline_ns && !expects_more : due_ns == UINT64_MAX)
            return true;
        /* Clients would otherwise go through all their requests, each to its timeout. */
        if (queue->window.clients && f->failed_ns > f->succeeded_ns + queue->window.patience_ns)
            return true;
        if (now_ns - heard_ns >= ILAP_HEARTBEAT_NS) {
            ilap_host_send(ILAP_MSG_ALIVE, NULL, 0);
            heard_ns = now_ns;
        }
        uint64_t wait_ns = !f->free_count ? UINT64_MAX : due_ns > now_ns ? due_ns - now_ns : 0;
        if (f->adapter->receive(f->state, ILAP_MIN(wait_ns, ILAP_HEARTBEAT_NS))) return false;
    }
}

/* The time for which this process has run, or its main thread has waited for a core. */
static uint64_t read_busy_ns(ilap_arena *arena) {
    ilap_threads threads = ilap_read_threads(arena);
    uint64_t busy_ns = ilap_process_cpu_ns();
    ILAP_EACH (thread, &threads)
        if (thread->is_main) busy_ns += thread->waited_ns;
    return busy_ns;
}

bool ilap_serve_in_flights(const ilap_adapter *adapter, void *state, ilap_queue *queue,
                           const ilap_tensors *inputs) {
    ilap_arena arena = {0};
    size_t count = queue->window.streams;
    flights f = {adapter, state, queue, ILAP_NEW(&arena, slot, count),
                 .free = ILAP_NEW(&arena, size_t, count)};
    while (f.free_count < count) f.free[f.free_count] = count - 1 - f.free_count, f.free_count++;
    ilap_wake_on_time();
    ilap_host_listen((ilap_flight_listener){&f, turn_to, answered});
    bool sound = ilap_bind_input(queue, adapter, state, ilap_draw_input(queue, 0));
    uint64_t busy_before_ns = read_busy_ns(&arena);
    ilap_start_queue(queue);
    sound = sound && serve(&f);
    abandon_the_rest(&f);
    if (sound) ilap_send_queue(queue, read_busy_ns(&arena) - busy_before_ns);
    ilap_host_listen((ilap_flight_listener){0});
    ilap_let_go_of_inputs(queue, adapter, state, inputs);
    ilap_note_tokens_in(NULL);
    for (size_t i = 0; i < count; i++) ilap_arena_free(&f.slots[i].tokens.arena);
    ilap_arena_free(&arena);
    return sound;
}
