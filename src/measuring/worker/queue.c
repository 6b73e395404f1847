#include "measuring/worker/queue.h"

#include <string.h>

#include "core/base/random.h"
#include "core/platform/clock.h"
#include "measuring/worker/host.h"

bool ilap_open_queue(ilap_queue *queue, ilap_message_reader *message,
                     const ilap_request_list *inputs) {
    *queue = (ilap_queue){.inputs = inputs, .lock = PTHREAD_MUTEX_INITIALIZER};
    ilap_window_request *window = &queue->window;
    ILAP_TAKE_STRUCT(message, window);
    if (!window->streams || window->streams > ILAP_MOST_STREAMS ||
        window->requests > ILAP_MOST_WINDOW_REQUESTS)
        return false;
    queue->served = ILAP_NEW(&queue->arena, ilap_served, window->requests);
    queue->token_places = ILAP_NEW(&queue->arena, size_t, window->requests);
    queue->known = window->clients ? ILAP_MIN(window->clients, window->requests) : window->requests;
    for (size_t i = 0; !window->clients && i < window->requests; i++)
        queue->served[i].due_ns = ilap_take_number(message);
    return !message->broken;
}

void ilap_start_queue(ilap_queue *queue) {
    queue->cpu_clock = ilap_open_cpu_clock(&queue->arena);
    queue->start_cpu_ns = ilap_read_cpu_clock_ns(&queue->cpu_clock);
    queue->start_ns = ilap_now_ns();
}

void ilap_close_queue(ilap_queue *queue) { ilap_arena_free(&queue->arena); }

uint64_t ilap_queue_now_ns(const ilap_queue *queue) { return ilap_now_ns() - queue->start_ns; }

size_t ilap_draw_input(const ilap_queue *queue, size_t request) {
    ilap_random random = {queue->window.seed + request};
    size_t count = queue->inputs->count;
    if (!count) return 0;
    return queue->window.takes_inputs_in_order ? request % count
                                               : ilap_random_below(&random, count);
}

bool ilap_bind_input(const ilap_queue *queue, const ilap_adapter *adapter, void *state,
                     size_t input) {
    if (!queue->inputs->count) return true;
    const ilap_tensors *tensors = &queue->inputs->items[input];
    ilap_host_offer_inputs(tensors);
    return !adapter->bind || adapter->bind(state, tensors->items, tensors->count) == 0;
}

void ilap_let_go_of_inputs(const ilap_queue *queue, const ilap_adapter *adapter, void *state,
                           const ilap_tensors *first) {
    if (!queue->inputs->count) return;
    ilap_host_offer_inputs(first);
    if (adapter->bind) adapter->bind(state, first->items, first->count);
}

bool ilap_is_wanted(const ilap_queue *queue, const ilap_served *request) {
    const ilap_window_request *window = &queue->window;
    size_t index = (size_t)(request - queue->served);
    return index < window->most_wanted &&
           (index < window->fewest_wanted || request->due_ns <= window->end_ns);
}

/* The functions from here to ilap_is_given_up() need the lock. */

static void check_overload(ilap_queue *queue) {
    const ilap_window_request *window = &queue->window;
    if (window->clients || queue->totals.given_up_ns) return;
    uint64_t now_ns = ilap_queue_now_ns(queue);
    while (queue->due < queue->known && queue->served[queue->due].due_ns <= now_ns) queue->due++;
    size_t unanswered = queue->due - queue->answered;
    if (now_ns > window->judge_from_ns && unanswered > window->most_unanswered &&
        (double)unanswered > (double)queue->answered * (double)window->horizon_ns / (double)now_ns)
        queue->totals.given_up_ns = now_ns;
}

static bool is_needed(const ilap_queue *queue, const ilap_served *request) {
    return !queue->totals.given_up_ns &&
           (ilap_is_wanted(queue, request) || queue->wanted_unanswered);
}

static ilap_served *find_next(ilap_queue *queue) {
    ilap_served *next = queue->served + queue->taken;
    check_overload(queue);
    return queue->taken < queue->known && is_needed(queue, next) ? next : NULL;
}

static size_t find_cause(ilap_queue *queue, const char *failure) {
    ilap_strings *causes = &queue->causes;
    size_t length = strcspn(failure, "\n");
    ILAP_EACH (cause, causes)
        if (strncmp(*cause, failure, length) == 0 && !(*cause)[length])
            return ILAP_INDEX(cause, causes);
    if (causes->count < ILAP_MOST_CAUSES)
        ILAP_PUSH(&queue->arena, causes,
                  causes->count + 1 < ILAP_MOST_CAUSES
                      ? ilap_strndup(&queue->arena, failure, length)
                      : "other causes");
    return causes->count - 1;
}

static void add_arrival(ilap_queue *queue, uint64_t due_ns) {
    size_t at = queue->known++;
    for (; at > queue->taken && queue->served[at - 1].due_ns > due_ns; at--)
        queue->served[at].due_ns = queue->served[at - 1].due_ns;
    queue->served[at].due_ns = due_ns;
}

bool ilap_is_given_up(ilap_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    check_overload(queue);
    bool is_given_up = queue->totals.given_up_ns;
    pthread_mutex_unlock(&queue->lock);
    return is_given_up;
}

uint64_t ilap_next_due_ns(ilap_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    const ilap_served *next = find_next(queue);
    uint64_t due_ns = next ? next->due_ns : UINT64_MAX;
    pthread_mutex_unlock(&queue->lock);
    return due_ns;
}

ilap_served *ilap_take_next(ilap_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    ilap_served *next = find_next(queue);
    if (next) next->input = ilap_draw_input(queue, queue->taken++);
    if (next && ilap_is_wanted(queue, next)) queue->wanted_unanswered++;
    pthread_mutex_unlock(&queue->lock);
    return next;
}

bool ilap_is_still_needed(ilap_queue *queue, const ilap_served *request) {
    pthread_mutex_lock(&queue->lock);
    bool needed = is_needed(queue, request);
    pthread_mutex_unlock(&queue->lock);
    return needed;
}

void ilap_finish_request(ilap_queue *queue, ilap_served *request, const char *failure,
                         ilap_tokens *tokens, uint64_t pause_ns) {
    request->prompt_tokens = tokens->prompt;
    request->generated_tokens = tokens->generated;
    pthread_mutex_lock(&queue->lock);
    request->outcome = failure ? ILAP_FIRST_CAUSE + find_cause(queue, failure) : ILAP_SUCCEEDED;
    if (tokens->ready_ns.count || tokens->has_usage) {
        queue->token_places[request - queue->served] = queue->token_ns.count + 1;
        ilap_move_token_times(tokens, queue->start_ns + request->due_ns, &queue->arena,
                              &queue->token_ns);
    }
    queue->answered++;
    if (ilap_is_wanted(queue, request)) queue->wanted_unanswered--;
    if (queue->window.clients && queue->known < queue->window.requests)
        add_arrival(queue, request->end_ns + pause_ns);
    pthread_mutex_unlock(&queue->lock);
}

void ilap_send_queue(ilap_queue *queue, uint64_t busy_ns) {
    ilap_buffer message = {.arena = &queue->arena};
    ilap_window_totals *totals = &queue->totals;
    size_t count = ILAP_MAX(queue->taken, totals->given_up_ns ? queue->due : 0);
    totals->took_ns = ilap_queue_now_ns(queue);
    totals->busy_ns = busy_ns;
    uint64_t cpu_ns = ilap_read_cpu_clock_ns(&queue->cpu_clock);
    if (!queue->cpu_clock.is_partial && cpu_ns > queue->start_cpu_ns)
        totals->cpu_ns = cpu_ns - queue->start_cpu_ns;
    while (totals->wanted < count && ilap_is_wanted(queue, queue->served + totals->wanted))
        totals->wanted++;
    ilap_begin_message(&message, ILAP_MSG_SERVED);
    ILAP_PUT_STRUCT(&message, totals);
    ilap_put_number(&message, queue->causes.count);
    ILAP_EACH (cause, &queue->causes) ilap_put_string(&message, *cause);
    for (size_t i = 0; i < count; i++) {
        const uint64_t *tokens = queue->token_places[i]
                                     ? queue->token_ns.items + queue->token_places[i] - 1
                                     : &(uint64_t){0};
        ILAP_PUT_STRUCT(&message, &queue->served[i]);
        ilap_put_numbers(&message, tokens, 1 + tokens[0]);
    }
    ilap_host_send_message(&message);
}
