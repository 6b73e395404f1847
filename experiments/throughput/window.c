#include "experiments/throughput/window.h"

#include <math.h>

#include "core/base/random.h"
#include "core/base/units.h"
#include "core/stats/estimate.h"

/* A window's start is not measured, while the worker wakes and the queue forms. */
#define SHORTEST_LEAD_NS (30 * ILAP_MS)
#define LEAD_IN_CALLS 1.5
#define LONGEST_LEAD_SHARE 0.4
/* A queue is given up once it would take this long to serve, or a window's length if that is more.
 */
#define SHORTEST_HORIZON_NS (2 * ILAP_S)
/* A queue of this many can be chance at any rate that the model keeps up with. */
enum { SHORTEST_HOPELESS_QUEUE = 16 };
/* A server's pace cannot be judged before its first answers. */
#define JUDGE_AFTER_CALLS 3
#define SHORTEST_PATIENCE_NS (5 * ILAP_S)
#define PATIENCE_OVER_EXPECTED 3
/* A server that takes this many requests together answers none of them for that many calls' time.
 */
#define USUAL_BATCH 4
/* Without it, a client whose requests fail at once would send them as fast as it can. */
#define PAUSE_AFTER_FAILURE_NS (10 * ILAP_MS)
/* Requests after the wanted ones keep up the load for this many times the requests in flight. */
enum { TRAILING_ROUNDS = 3 };
enum { MOST_STRATA = 64 };

static double lead_of(const ilap_window_plan *plan) {
    double lead_ns = fmax(SHORTEST_LEAD_NS, LEAD_IN_CALLS * plan->alone_ns);
    /* Where the count is what ends a window, the lead is a small part of that count. */
    double most_ns = plan->rate_per_s > 0 ? (double)(plan->fixed_requests ? plan->fixed_requests
                                                                          : plan->most_requests) /
                                                plan->rate_per_s * ILAP_S
                                          : INFINITY;
    if (plan->is_rough || (plan->fixed_requests && plan->concurrency > 0)) return 0;
    return fmin(lead_ns, LONGEST_LEAD_SHARE *
                             (plan->fixed_requests ? most_ns : fmin(plan->length_ns, most_ns)));
}

/* Clients that start together find an empty queue and a crowd, which no later request does. */
static size_t count_opening_requests(const ilap_window_plan *plan) {
    return plan->concurrency > 1 && !plan->is_rough ? (size_t)plan->concurrency : 0;
}

static void order_clients(const ilap_window_plan *plan, ilap_window_request *request) {
    size_t clients = request->clients = (size_t)plan->concurrency,
           opening = count_opening_requests(plan);
    request->fewest_wanted = opening + (plan->fixed_requests ? plan->fixed_requests : clients);
    request->most_wanted = plan->fixed_requests
                               ? request->fewest_wanted
                               : ILAP_MAX(plan->most_requests, request->fewest_wanted);
    request->requests = request->most_wanted + TRAILING_ROUNDS * clients;
    request->end_ns = plan->fixed_requests ? 0 : (uint64_t)plan->length_ns;
}

typedef struct {
    ilap_arena *arena;
    const ilap_window_plan *plan;
    ilap_random random;
    ILAP_LIST(uint64_t) due_ns;
} arrivals;

static double draw_gap(arrivals *a) {
    return a->plan->is_poisson ? -log1p(-ilap_random_unit(&a->random)) : 1;
}

/* At most `count`, after `at_ns` and up to `end_ns`. Gives the time of the next that would have
 * come, or of the last. */
static double add_by_gaps(arrivals *a, double at_ns, double end_ns, size_t count) {
    for (; count; count--) {
        at_ns += draw_gap(a) * ILAP_S / a->plan->rate_per_s;
        if (at_ns > end_ns) break;
        ILAP_PUSH(a->arena, &a->due_ns, (uint64_t)at_ns);
    }
    return at_ns;
}

/* A Poisson count of arrivals, at uniform times, is a Poisson process. */
static void add_by_count(arrivals *a, double from_ns, double end_ns) {
    size_t count =
        ilap_poisson_quantile((end_ns - from_ns) / ILAP_S * a->plan->rate_per_s, a->plan->crowding);
    double *sums = ILAP_NEW(a->arena, double, count + 2);
    for (size_t i = 0; i <= count; i++) sums[i + 1] = sums[i] + draw_gap(a);
    for (size_t i = 1; i <= count; i++)
        ILAP_PUSH(a->arena, &a->due_ns,
                  (uint64_t)(from_ns + (end_ns - from_ns) * sums[i] / sums[count + 1]));
}

/* The backlog is due at once, so that the queue goes on from where the last window left it. Windows
 * that each began with an empty one would understate every wait near saturation. */
static const uint64_t *order_arrivals(ilap_arena *arena, const ilap_window_plan *plan,
                                      ilap_window_request *request) {
    arrivals a = {arena, plan, {plan->seed}};
    double gap_ns = ILAP_S / plan->rate_per_s, lead_ns = lead_of(plan),
           end_ns = fmin(plan->length_ns, lead_ns + (double)plan->most_requests * gap_ns);
    size_t trailing =
        TRAILING_ROUNDS *
        (size_t)fmin(plan->alone_ns / gap_ns + SHORTEST_HOPELESS_QUEUE, (double)plan->streams);
    /* Even arrivals always find some in service, which are no queue. */
    size_t in_service = plan->is_poisson ? 0 : (size_t)ceil(plan->alone_ns / gap_ns);
    while (a.due_ns.count + in_service < plan->backlog) ILAP_PUSH(arena, &a.due_ns, 0);
    double next_ns =
               add_by_gaps(&a, plan->is_poisson ? 0 : -gap_ns * plan->crowding, lead_ns, SIZE_MAX),
           at_ns = plan->is_poisson ? lead_ns : next_ns - gap_ns;
    if (plan->fixed_requests) {
        end_ns = at_ns = add_by_gaps(&a, at_ns, INFINITY, plan->fixed_requests);
    } else if (plan->is_poisson) {
        add_by_count(&a, lead_ns, end_ns);
        at_ns = end_ns;
    } else {
        at_ns = add_by_gaps(&a, at_ns, end_ns, SIZE_MAX) - gap_ns;
    }
    add_by_gaps(&a, at_ns, INFINITY, trailing);
    request->requests = request->most_wanted = a.due_ns.count;
    request->end_ns = (uint64_t)end_ns;
    return a.due_ns.items;
}

double ilap_draw_crowding(uint64_t seed, size_t round, size_t rounds) {
    size_t strata[MOST_STRATA], count = ILAP_MIN(rounds, MOST_STRATA);
    ilap_random random = {seed + round / count};
    ilap_random_order(&random, strata, count);
    random.state += round;
    return ((double)strata[round % count] + ilap_random_unit(&random)) / (double)count;
}

ilap_window_order ilap_order_window(ilap_arena *arena, const ilap_window_plan *plan) {
    ilap_window_order order = {{.streams = plan->streams,
                                .pause_ns = plan->is_remote ? (uint64_t)PAUSE_AFTER_FAILURE_NS : 0,
                                .seed = plan->seed}};
    ilap_window_request *request = &order.request;
    if (plan->concurrency > 0)
        order_clients(plan, request);
    else
        order.arrivals_ns = order_arrivals(arena, plan, request);
    double horizon_ns = fmax(plan->length_ns, SHORTEST_HORIZON_NS),
           expected_ns = fmax(horizon_ns, fmax(plan->concurrency, USUAL_BATCH) * plan->alone_ns);
    request->horizon_ns = (uint64_t)horizon_ns;
    request->judge_from_ns = (uint64_t)(JUDGE_AFTER_CALLS * plan->alone_ns);
    request->most_unanswered = (uint64_t)fmax(horizon_ns / plan->alone_ns, SHORTEST_HOPELESS_QUEUE);
    request->patience_ns =
        (uint64_t)(plan->patience_ns > 0
                       ? plan->patience_ns
                       : fmax(SHORTEST_PATIENCE_NS, PATIENCE_OVER_EXPECTED * expected_ns));
    return order;
}

static void add_completion(ilap_window *window, const ilap_served *request,
                           const ilap_request_size *size) {
    bool is_counted = request->prompt_tokens || request->generated_tokens;
    window->completed++;
    window->items += size->items;
    window->prompt_tokens += is_counted ? (double)request->prompt_tokens : size->prompt_tokens;
    window->generated_tokens +=
        is_counted ? (double)request->generated_tokens : size->generated_tokens;
}

static void add_request(ilap_arena *arena, ilap_window *window, const ilap_window_log *log,
                        size_t index) {
    const ilap_served *request = &log->served.items[index];
    if (request->outcome >= ILAP_FIRST_CAUSE)
        ilap_add_failures(arena, &window->failures,
                          log->causes.items[request->outcome - ILAP_FIRST_CAUSE], 1);
    if (request->outcome != ILAP_SUCCEEDED) return;
    /* A coarse clock can read 0, which has no ratio. */
    ILAP_PUSH(arena, &window->samples_ns, fmax((double)(request->end_ns - request->due_ns), 1));
    ILAP_PUSH(arena, &window->queue_ns, (double)(request->taken_ns - request->due_ns));
    ILAP_PUSH(arena, &window->late_ns, (double)(request->start_ns - request->taken_ns));
    ilap_numbers token_ns = {0};
    ILAP_EACH (time_ns, &log->token_ns.items[index]) ILAP_PUSH(arena, &token_ns, *time_ns);
    if (token_ns.count) ILAP_PUSH(arena, &window->token_ns, token_ns);
}

/* Each client is always in a request or in its pause, so the span is their time over their number.
 * Counting the answers between two moments would be coarse where calls are slow. */
static void read_clients(ilap_arena *arena, const ilap_window_plan *plan,
                         const ilap_window_order *order, const ilap_window_log *log,
                         const ilap_request_size *sizes, ilap_window *window) {
    size_t wanted = log->totals.wanted, first = count_opening_requests(plan);
    const ilap_served *served = log->served.items;
    double lead_ns =
               wanted ? fmin(lead_of(plan), LONGEST_LEAD_SHARE * (double)served[wanted - 1].due_ns)
                      : 0,
           waited_ns = 0, paused_ns = 0, last_answer_ns = 0;
    while (first + (size_t)plan->concurrency < wanted && (double)served[first].due_ns < lead_ns)
        first++;
    /* If the opening requests were never answered, they are all there is to tell of. */
    for (size_t i = first < wanted ? first : 0; i < wanted; i++) {
        if (served[i].outcome == ILAP_NOT_ANSWERED) continue;
        add_request(arena, window, log, i);
        waited_ns += (double)(served[i].end_ns - served[i].due_ns);
        last_answer_ns = fmax(last_answer_ns, (double)served[i].end_ns);
        if (served[i].outcome == ILAP_SUCCEEDED)
            add_completion(window, &served[i], &sizes[served[i].input]);
        else
            paused_ns += (double)order->request.pause_ns;
    }
    window->span_ns = fmax(round((waited_ns + paused_ns) / plan->concurrency), 1);
    /* A rough window counts its opening requests, which wait half as long as later ones would. */
    if (plan->is_rough) window->span_ns = fmax(window->span_ns, last_answer_ns);
    window->in_flight = waited_ns / window->span_ns;
}

static void read_arrivals(ilap_arena *arena, const ilap_window_plan *plan,
                          const ilap_window_order *order, const ilap_window_log *log,
                          const ilap_request_size *sizes, ilap_window *window) {
    window->given_up = log->totals.given_up_ns;
    double lead_ns = lead_of(plan), end_ns = (double)order->request.end_ns, busy_until_ns = end_ns,
           waited_ns = 0;
    /* A queue that was given up kept it busy from the start to its last answer, however soon that
     * was. */
    if (window->given_up) {
        lead_ns = 0;
        busy_until_ns = end_ns = (double)log->totals.given_up_ns;
        ILAP_EACH (request, &log->served)
            if (request->outcome != ILAP_NOT_ANSWERED)
                busy_until_ns = fmax(busy_until_ns, (double)request->end_ns);
    }
    ILAP_EACH (request, &log->served) {
        double due_ns = (double)request->due_ns, answer_ns = request->outcome == ILAP_NOT_ANSWERED
                                                                 ? INFINITY
                                                                 : (double)request->end_ns;
        if (due_ns > end_ns) break;
        if (due_ns > lead_ns) add_request(arena, window, log, ILAP_INDEX(request, &log->served));
        if (request->outcome == ILAP_SUCCEEDED && answer_ns > lead_ns && answer_ns <= busy_until_ns)
            add_completion(window, request, &sizes[request->input]);
        waited_ns += fmax(fmin(answer_ns, end_ns) - fmax(due_ns, lead_ns), 0);
        window->backlog += answer_ns > end_ns;
    }
    window->span_ns = fmax(round(busy_until_ns - lead_ns), 1);
    window->in_flight = waited_ns / window->span_ns;
}

ilap_window ilap_read_window(ilap_arena *arena, const ilap_window_plan *plan,
                             const ilap_window_order *order, const ilap_window_log *log,
                             const ilap_request_size *sizes) {
    ilap_window window;
    ilap_clear(&ilap_window_form, &window);
    window.completed = 0;
    (plan->concurrency > 0 ? read_clients : read_arrivals)(arena, plan, order, log, sizes, &window);
    /* The time after a window is given up is spent waiting, and says nothing of our pace. */
    uint64_t active_ns = window.given_up ? log->totals.given_up_ns : log->totals.took_ns;
    if (log->totals.busy_ns && active_ns)
        window.client_share =
            fmin(round(100 * (double)log->totals.busy_ns / (double)active_ns) / 100, 1);
    return window;
}
