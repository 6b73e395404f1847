#include "measuring/runner/warmup.h"

#include <math.h>

#include "core/platform/suspend.h"
#include "core/stats/settle.h"
#include "core/stats/summary.h"
#include "measures/samples.h"
#include "measuring/runner/calls.h"
#include "measuring/runner/requests.h"

#define SHORTEST_NS (20 * ILAP_MS)
#define LONGEST_NS (2.5 * ILAP_S)
#define CHUNK_NS (10 * ILAP_MS)

/* Slow calls have settled once one is at most this much slower than the next. Waiting for a smaller
 * fall to stand out from the noise would take too many of them. */
#define SETTLED_SLOW_CALL 1.1
/* Calls count as a slow start if they take this much longer than those that were timed. */
#define SLOW_START 1.03
/* A shape was prepared for if its first call took this many times its second. */
#define PREPARING 1.5
/* A profiler keeps every call, so a twin warms up only for this long, and for few calls. */
#define TWIN_WARMUP_NS (100 * ILAP_MS)
enum { MOST_TWIN_CALLS = 20, MOST_CHUNK_CALLS = 20000 };
/* Real traffic with no more shapes than this would soon have met them all. */
enum { MOST_WARMED_SHAPES = 32 };

/* The quicker of the last two launches' medians, since one may have been disturbed; NaN for none.
 */
static double timed_before_ns(const ilap_contender *contender) {
    const ilap_series *series = &contender->record->series;
    double quickest_ns = NAN;
    const double *typical_ns = contender->requests.typical_ns;
    if (contender->feed->traffic)
        return typical_ns[1] > 0 ? fmin(typical_ns[0], typical_ns[1]) : typical_ns[0];
    for (size_t back = 2; back <= ILAP_MIN(series->count, 3); back++)
        quickest_ns = fmin(quickest_ns, ilap_median_of(&series->items[series->count - back]));
    return quickest_ns;
}

/* Calls that are as quick as those that earlier launches timed leave nothing to wait for. Within
 * the slow start that the first launch saw, that takes more of them, and quicker. The time alone
 * needs more too. */
static bool is_as_quick_as_before(const ilap_contender *contender, const ilap_numbers *times_ns) {
    enum { MORE_CALLS = 3 };
    bool is_past = times_ns->count > contender->slow_start.calls;
    /* A single earlier launch may have been slowed, and is no guide to a slow start. */
    if (!is_past && contender->record->series.count < 3) return false;
    size_t calls = is_past && !contender->needs_time_alone ? 1 : MORE_CALLS;
    return times_ns->count > calls &&
           ilap_median(times_ns->items + times_ns->count - calls, calls) <=
               (is_past ? SETTLED_SLOW_CALL : SLOW_START) * timed_before_ns(contender);
}

static bool has_warmed(const ilap_contender *contender, const ilap_numbers *times_ns,
                       double spent_ns, double allowed_ns) {
    bool is_slow = contender->call_ns >= ILAP_SLOW_CALL_NS;
    if (contender->slow_start.is_known && is_slow)
        return times_ns->count > contender->slow_start.calls;

    const double *last = times_ns->items + times_ns->count - 1;
    if (is_slow) return times_ns->count >= 2 && last[-1] <= SETTLED_SLOW_CALL * last[0];
    bool is_brief = contender->call_ns >= 50 * ILAP_MS ||
                    (contender->slow_start.is_known && !contender->needs_time_alone);
    size_t fewest = contender->slow_start.calls + (is_brief ? 3 : 5);
    double shortest_ns =
        fmin(contender->slow_start.is_known ? SHORTEST_NS : ILAP_FIRST_WARMUP_NS, allowed_ns / 4);
    if (spent_ns >= fmin(shortest_ns, CHUNK_NS) && is_as_quick_as_before(contender, times_ns))
        return true;
    return times_ns->count >= fewest && spent_ns >= shortest_ns &&
           ilap_has_settled(times_ns->items, times_ns->count);
}

/* A slow start comes back in every process. One that the first launch saw, and the next two do not,
 * was the machine. The launch before is judged here, against the calls that it went on to time. */
static void reconsider_slow_start(ilap_contender *contender) {
    const ilap_series *series = &contender->record->series;
    const ilap_numbers *timed = series->count > 1 ? &series->items[series->count - 2] : NULL;
    if (contender->slow_start.call_ns == 0 || !timed || !timed->count) return;
    bool was_slow = contender->slow_start.call_ns >
                    SLOW_START * (contender->feed->traffic ? contender->requests.typical_ns[0]
                                                           : ilap_median_of(timed));
    contender->slow_start.votes += was_slow ? 1 : -1;
    if (contender->slow_start.votes == -2) contender->slow_start.calls = 0;
}

/* `times_ns` are the calls after the first. */
static void learn_slow_start(ilap_contender *contender, const double *times_ns, size_t count) {
    size_t slow = ILAP_MIN(contender->slow_start.calls, count);
    contender->slow_start.call_ns = slow ? ilap_median(times_ns, slow) : 0;
    if (!contender->slow_start.is_known)
        contender->slow_start.calls = ilap_slow_start(times_ns, count);
    contender->slow_start.is_known = true;
}

static bool warm_until_settled(ilap_contender *contender, ilap_arena *arena,
                               const ilap_budget *budget) {
    ilap_launch *launch = ilap_current_launch(contender);
    ilap_numbers times_ns = {0};
    ilap_reply chunk;
    reconsider_slow_start(contender);
    ILAP_PUSH(arena, &times_ns, contender->call_ns);
    uint64_t start = ilap_awake_ns();
    for (double called_ns = 0;;) {
        double spent_ns = ilap_since_ns(start);
        double allowed_ns =
            fmin(ilap_warmup_allowance_ns(budget), fmax(LONGEST_NS, 4 * contender->call_ns));
        /* A quarter of the wall time counts too, for calls that are far shorter than their resets.
         */
        if (has_warmed(contender, &times_ns, fmax(called_ns, spent_ns / 4), allowed_ns)) break;
        /* A long first call may be a compile, and says nothing of the second: always make that. */
        launch->warmup_cut_short = times_ns.count > 1 && spent_ns + contender->call_ns > allowed_ns;
        if (launch->warmup_cut_short) break;
        double calls = fmin(fmax(CHUNK_NS, called_ns / 8), allowed_ns / 4) / contender->call_ns;
        calls = fmin(calls, 4 * (double)times_ns.count);
        if (!ilap_time_calls(contender, arena, (size_t)fmin(fmax(calls, 1), MOST_CHUNK_CALLS),
                             &chunk))
            return false;
        ILAP_EACH (time_ns, &chunk.numbers) {
            ILAP_PUSH(arena, &times_ns, *time_ns);
            called_ns += *time_ns;
        }
    }
    launch->warmup_calls = (double)(times_ns.count - 1);
    learn_slow_start(contender, times_ns.items + 1, times_ns.count - 1);
    size_t recent = (times_ns.count + 2) / 3;
    contender->call_ns = ilap_median(times_ns.items + times_ns.count - recent, recent);
    return true;
}

/* Only a --time that the user gave cuts it short. */
static bool warm_by_count(ilap_contender *contender, ilap_arena *arena, const ilap_budget *budget) {
    ilap_launch *launch = ilap_current_launch(contender);
    double allowed_ns =
        budget->limit_ns > budget->budget_ns ? INFINITY : 2 * ilap_warmup_allowance_ns(budget);
    for (uint64_t start = ilap_awake_ns(); launch->warmup_calls < (double)budget->fixed_warmup;) {
        ilap_reply ignored;
        size_t calls = ilap_calls_at_once(contender, (size_t)budget->fixed_warmup -
                                                         (size_t)launch->warmup_calls);
        launch->warmup_cut_short = ilap_since_ns(start) > allowed_ns;
        if (launch->warmup_cut_short) break;
        if (!ilap_time_calls(contender, arena, calls, &ignored)) return false;
        launch->warmup_calls += (double)calls;
    }
    return true;
}

/* One call of each shape but the typical one, the largest first. With many, only the two extremes.
 */
static ilap_call_list list_other_shapes(ilap_arena *arena, const ilap_traffic *traffic) {
    const ilap_call_facts *facts = traffic->facts;
    ilap_call_list calls = {0};
    size_t extremes = 0;
    for (size_t i = 0; i < traffic->order->count + 2 && calls.count <= MOST_WARMED_SHAPES; i++) {
        size_t call = i == 0   ? traffic->largest
                      : i == 1 ? traffic->smallest
                               : traffic->order->calls[i - 2];
        bool is_new = facts[call].shapes != facts[traffic->order->typical].shapes;
        ILAP_EACH (known, &calls) is_new &= facts[*known].shapes != facts[call].shapes;
        if (is_new) ILAP_PUSH(arena, &calls, call);
        if (i < 2) extremes = calls.count;
    }
    if (calls.count > MOST_WARMED_SHAPES) calls.count = extremes;
    return calls;
}

/* Makes the latest call again, to see whether its shape had to be prepared for. */
static bool learn_of_preparing(ilap_contender *contender, ilap_arena *arena, size_t call,
                               double first_ns) {
    ilap_reply again;
    if (!ilap_time_request(contender, arena, call, &again)) return false;
    contender->requests.has_tested_shapes = true;
    contender->requests.prepares_shapes = first_ns > PREPARING * again.numbers.items[0];
    return true;
}

/* A runtime grows its pools for the largest request, and may prepare for each shape. Only one that
 * does is given long for them. A first launch always tries the largest, which is the likeliest to
 * fail. */
static bool warm_other_shapes(ilap_contender *contender, ilap_arena *arena,
                              const ilap_budget *budget, bool *is_cut_short) {
    ilap_request_progress *progress = &contender->requests;
    ilap_call_list calls = list_other_shapes(arena, contender->feed->traffic);
    double longest_ns = ilap_warmup_allowance_ns(budget),
           usual_ns = fmin(longest_ns, LONGEST_NS) / 4, latest_ns = 0;
    uint64_t start = ilap_awake_ns();
    ILAP_EACH (call, &calls) {
        ilap_reply reply;
        double spent_ns = call == calls.items ? progress->largest_ns : ilap_since_ns(start);
        if (spent_ns > usual_ns && latest_ns > 0 && !progress->has_tested_shapes) {
            if (!learn_of_preparing(contender, arena, call[-1], latest_ns)) return false;
        }
        if (spent_ns > (progress->prepares_shapes ? longest_ns : usual_ns)) {
            *is_cut_short = progress->prepares_shapes;
            break;
        }
        if (!ilap_time_request(contender, arena, *call, &reply)) return false;
        latest_ns = reply.numbers.items[0];
        if (call == calls.items) progress->largest_ns = latest_ns;
    }
    return true;
}

bool ilap_warm_up(ilap_contender *contender, const ilap_budget *budget) {
    ilap_budget brief = *budget;
    if (contender->twin_of && budget->fixed_warmup < 0) {
        brief.fixed_warmup =
            (long)fmin(fmax(TWIN_WARMUP_NS / contender->call_ns, 1), MOST_TWIN_CALLS);
        budget = &brief;
    }
    ilap_arena arena = {0};
    bool has_cold_shapes = false,
         sound = (!contender->feed->traffic || !budget->fixed_warmup ||
                  warm_other_shapes(contender, &arena, budget, &has_cold_shapes)) &&
                 (budget->fixed_warmup < 0 ? warm_until_settled : warm_by_count)(contender, &arena,
                                                                                 budget);
    if (sound && has_cold_shapes) ilap_current_launch(contender)->warmup_cut_short = true;
    ilap_request_progress *requests = &contender->requests;
    requests->typical_ns[1] = requests->typical_ns[0];
    requests->typical_ns[0] = contender->call_ns;
    if (requests->calls > 0) contender->call_ns = requests->total_ns / requests->calls;
    /* The first call of another workload may still compile or allocate. */
    for (size_t workload = 1; sound && workload < contender->workloads.count; workload++) {
        ilap_reply ignored;
        ilap_choose_workload(contender, workload);
        sound = ilap_time_calls(contender, &arena, 1, &ignored);
    }
    ilap_choose_workload(contender, 0);
    ilap_arena_free(&arena);
    return sound;
}
