#include "experiments/throughput/evidence.h"

#include <math.h>

#include "core/base/units.h"
#include "core/stats/summary.h"

/* A lone round is cut into this many parts, to give it an interval. */
enum { STRETCHES = 5 };
/* The quickest tenth of some requests shows how short the queue got among them. */
#define FLOOR_QUANTILE 0.1
#define RISEN_FLOOR 2
#define BUSY_CLIENT_SHARE 0.8

bool ilap_is_of_points(const ilap_measure *measure) {
    return measure->observed < ILAP_CPU_TIMES || ilap_needs_load(measure);
}

bool ilap_is_a_rate(const ilap_measure *measure) { return measure->unit == ILAP_PER_SECOND; }

ilap_measure ilap_under_load(const ilap_measure *measure) {
    ilap_measure own = *measure;
    if (own.observed == ILAP_PER_ITEM || own.observed == ILAP_PER_TOKEN) {
        own.observed = own.observed == ILAP_PER_ITEM ? ILAP_ITEMS_SERVED : ILAP_TOKENS_MADE;
        own.statistic = &ilap_round_statistic;
    }
    return own;
}

static double sum_of(const ilap_numbers *values) {
    double sum = 0;
    ILAP_EACH (value, values) sum += *value;
    return sum;
}

ilap_numbers ilap_times_in(ilap_arena *arena, const ilap_throughput *throughput,
                           const ilap_window *window, ilap_observed kind) {
    ilap_numbers times_ns = {0};
    const ilap_numbers *saved = kind == ILAP_CALLS         ? &window->samples_ns
                                : kind == ILAP_QUEUE_TIMES ? &window->queue_ns
                                : kind == ILAP_LATENESS    ? &window->late_ns
                                                           : NULL;
    /* A server's queue cannot be seen, but what it adds to the mean can. */
    if (kind == ILAP_QUEUE_TIMES && throughput->alone_ns > 0) {
        double count = (double)window->samples_ns.count,
               served_ns = sum_of(&window->samples_ns) - sum_of(&window->late_ns);
        ILAP_EACH (time_ns, &window->samples_ns)
            ILAP_PUSH(arena, &times_ns, fmax(served_ns / count - throughput->alone_ns, 1));
    } else if (saved) {
        ILAP_EACH (time_ns, saved) ILAP_PUSH(arena, &times_ns, fmax(*time_ns, 1));
    } else if (kind == ILAP_FIRST_TOKENS || kind == ILAP_LATER_TOKENS) {
        ILAP_EACH (request, &window->token_ns)
            ILAP_EACH (time_ns, request)
                if ((time_ns == request->items) == (kind == ILAP_FIRST_TOKENS))
                    ILAP_PUSH(arena, &times_ns, fmax(*time_ns, 1));
    }
    return times_ns;
}

ilap_quotient ilap_quotient_in(const ilap_window *window, ilap_observed kind) {
    double seconds = window->span_ns / ILAP_S, failed = ilap_count_failures(&window->failures);
    switch (kind) {
    case ILAP_FAILURES: return (ilap_quotient){failed, failed + (double)window->samples_ns.count};
    case ILAP_IN_FLIGHT: return (ilap_quotient){window->in_flight * seconds, seconds};
    case ILAP_ITEMS_SERVED: return (ilap_quotient){window->items, seconds};
    case ILAP_TOKENS_READ: return (ilap_quotient){window->prompt_tokens, seconds};
    case ILAP_TOKENS_MADE: return (ilap_quotient){window->generated_tokens, seconds};
    default: return (ilap_quotient){window->completed, seconds};
    }
}

static size_t count_rounds(const ilap_load_point *point) {
    size_t rounds = 0;
    ILAP_EACH (window, &point->windows) rounds = ILAP_MAX(rounds, (size_t)window->round + 1);
    return rounds;
}

static ilap_series make_series(ilap_arena *arena, size_t count) {
    return (ilap_series){ILAP_NEW(arena, ilap_numbers, count), count, count};
}

static ilap_series cut_into_stretches(ilap_arena *arena, const ilap_numbers *values) {
    ilap_series stretches = make_series(arena, ILAP_MIN(STRETCHES, values->count));
    for (size_t i = 0; i < values->count; i++)
        ILAP_PUSH(arena, &stretches.items[i * stretches.count / values->count], values->items[i]);
    return stretches;
}

static void gather_times(ilap_arena *arena, const ilap_throughput *throughput,
                         const ilap_load_point *point, ilap_observed kind,
                         ilap_evidence *evidence) {
    ilap_series rounds = make_series(arena, count_rounds(point));
    size_t latest = 0;
    ILAP_EACH (window, &point->windows) {
        ilap_numbers times_ns = ilap_times_in(arena, throughput, window, kind);
        ILAP_EACH (time_ns, &times_ns)
            ILAP_PUSH(arena, &rounds.items[(size_t)window->round], *time_ns);
    }
    evidence->series = make_series(arena, rounds.count);
    ILAP_EACH (round, &rounds)
        if (round->count) evidence->launches++, latest = ILAP_INDEX(round, &rounds);
    bool is_lone = evidence->launches == 1;
    ilap_series groups = is_lone ? cut_into_stretches(arena, &rounds.items[latest]) : rounds;
    ILAP_EACH (group, &groups)
        if (group->count)
            ILAP_PUSH(arena, &evidence->series.items[is_lone ? latest : ILAP_INDEX(group, &groups)],
                      ilap_median(group->items, group->count));
    evidence->pool = ilap_make_pool(arena, groups);
}

static void gather_quotients(ilap_arena *arena, const ilap_load_point *point, ilap_observed kind,
                             ilap_evidence *evidence) {
    size_t count = count_rounds(point);
    ilap_quotient *rounds = ILAP_NEW(arena, ilap_quotient, count);
    ilap_series groups = make_series(arena, count), weights = make_series(arena, count);
    double amount = 0;
    ILAP_EACH (window, &point->windows) {
        ilap_quotient own = ilap_quotient_in(window, kind), *sum = &rounds[(size_t)window->round];
        *sum = (ilap_quotient){sum->amount + own.amount, sum->base + own.base};
        amount += own.amount;
    }
    /* A model that has no items or tokens has no rate of them. */
    for (size_t i = 0; i < count && (amount > 0 || kind < ILAP_ITEMS_SERVED); i++) {
        if (!(rounds[i].base > 0)) continue;
        ILAP_PUSH(arena, &groups.items[i], rounds[i].amount / rounds[i].base);
        ILAP_PUSH(arena, &weights.items[i], rounds[i].base);
        evidence->trials += rounds[i].base;
        evidence->launches++;
    }
    evidence->series = groups;
    evidence->pool = ilap_make_weighted_pool(arena, groups, weights);
}

ilap_observations *ilap_observe_point(ilap_arena *arena, const ilap_throughput *throughput,
                                      const ilap_load_point *point) {
    ilap_launches *blank = ILAP_NEW(arena, ilap_launches, 1);
    *blank =
        (ilap_launches){ILAP_NEW(arena, ilap_launch, count_rounds(point)), count_rounds(point), 0};
    ilap_observations *observations = ILAP_NEW(arena, ilap_observations, 1);
    *observations = (ilap_observations){arena, blank};
    for (ilap_observed kind = 0; kind < ILAP_OBSERVED_KINDS; kind++) {
        ilap_evidence *evidence = ILAP_NEW(arena, ilap_evidence, 1);
        bool is_of_wait =
            kind != ILAP_LATENESS && (kind < ILAP_COMPLETIONS || kind == ILAP_IN_FLIGHT);
        evidence->source = blank;
        observations->gathered[kind] = evidence;
        /* In a queue that grows, a wait says only how long the window was. */
        if (point->overloaded && is_of_wait) continue;
        if (kind < ILAP_COMPLETIONS)
            gather_times(arena, throughput, point, kind, evidence);
        else
            gather_quotients(arena, point, kind, evidence);
    }
    return observations;
}

/* A queue that keeps up empties again and again, however long it gets in a stall. So it is the
 * floor of the latency that must rise, and by more requests than chance would add among so many:
 * their square root. */
static bool has_rising_floor(ilap_numbers *latencies_ns, double completed_per_ns) {
    size_t third = latencies_ns->count / 3;
    double floors_ns[3];
    for (size_t i = 0; third && i < 3; i++) {
        ilap_sort(latencies_ns->items + i * third, third);
        floors_ns[i] =
            ilap_quantile_of_sorted(latencies_ns->items + i * third, third, FLOOR_QUANTILE);
    }
    return third && floors_ns[1] > floors_ns[0] && floors_ns[2] > RISEN_FLOOR * floors_ns[0] &&
           (floors_ns[2] - floors_ns[0]) * completed_per_ns > sqrt((double)latencies_ns->count);
}

bool ilap_is_overloaded(const ilap_throughput *throughput, const ilap_load_point *point) {
    ilap_arena arena = {0};
    ilap_numbers latencies_ns = {0};
    double completed = 0, span_ns = 0, busy_ns = 0, failed = 0;
    bool is_given_up = false;
    if (point->concurrency > 0) return false;
    ILAP_EACH (window, &point->windows) {
        ILAP_EACH (latency_ns, &window->samples_ns) ILAP_PUSH(&arena, &latencies_ns, *latency_ns);
        completed += window->completed;
        failed += ilap_count_failures(&window->failures);
        span_ns += window->span_ns;
        busy_ns += sum_of(&window->samples_ns) - sum_of(&window->queue_ns);
        is_given_up |= window->given_up;
    }
    /* Where the work that arrives is more than the streams can do, no window need be long enough to
     * show it. */
    double needed_streams =
        point->rate_per_s * busy_ns / ILAP_S / ((double)latencies_ns.count + failed);
    bool is_overloaded = is_given_up || needed_streams >= throughput->streams ||
                         has_rising_floor(&latencies_ns, completed / span_ns);
    ilap_arena_free(&arena);
    return is_overloaded;
}

double ilap_share_late(const ilap_load_point *point) {
    double late_ns = 0, unqueued_ns = 0;
    ILAP_EACH (window, &point->windows) {
        late_ns += sum_of(&window->late_ns);
        unqueued_ns += sum_of(&window->samples_ns) - sum_of(&window->queue_ns);
    }
    return unqueued_ns > 0 ? late_ns / unqueued_ns : 0;
}

bool ilap_is_client_busy(const ilap_load_point *point) {
    double busy = 0;
    ILAP_EACH (window, &point->windows) busy += window->client_share;
    return busy / (double)point->windows.count >= BUSY_CLIENT_SHARE;
}
