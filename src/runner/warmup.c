#include "runner/warmup.h"

#include "platform/suspend.h"
#include "stats/settle.h"
#include "stats/summary.h"

#include <math.h>

#define SHORTEST_NS (20 * ILAP_MS)
#define LONGEST_NS (2.5 * ILAP_S)
#define CHUNK_NS (10 * ILAP_MS)

static bool has_warmed(const ilap_contender *contender, const ilap_numbers *times_ns,
                       double spent_ns, double allowed_ns) {
    bool is_slow = contender->call_ns >= ILAP_SLOW_CALL_NS;
    if (contender->warmup_known && is_slow) return times_ns->count > contender->slow_calls;
    /* Long calls are too dear to wait for a fall of a few percent to show apart from noise. */
    const double *last = times_ns->items + times_ns->count - 1;
    if (is_slow) return times_ns->count >= 2 && last[-1] <= 1.1 * last[0];
    size_t fewest = contender->slow_calls + (contender->call_ns < 50 * ILAP_MS ? 5 : 3);
    double shortest_ns =
        fmin(contender->warmup_known ? SHORTEST_NS : ILAP_STUDY_NS, allowed_ns / 4);
    return times_ns->count >= fewest && spent_ns >= shortest_ns &&
           ilap_has_settled(times_ns->items, times_ns->count);
}

/* A slow start comes back in every process. One that the first launch saw, and the next two do not,
 * was the machine. The launch before is judged here, against the calls that it went on to time. */
static void reconsider_slow_start(ilap_contender *contender) {
    const ilap_series *series = &contender->record->series;
    const ilap_numbers *timed = series->count > 1 ? &series->items[series->count - 2] : NULL;
    if (contender->slow_start_ns == 0 || !timed || !timed->count) return;
    bool was_slow = contender->slow_start_ns > 1.03 * ilap_median(timed->items, timed->count);
    contender->slow_start_votes += was_slow ? 1 : -1;
    if (contender->slow_start_votes == -2) contender->slow_calls = 0;
}

/* `times_ns` are the calls after the first. */
static void learn_slow_start(ilap_contender *contender, const double *times_ns, size_t count) {
    size_t slow = ILAP_MIN(contender->slow_calls, count);
    contender->slow_start_ns = slow ? ilap_median(times_ns, slow) : 0;
    if (!contender->warmup_known) contender->slow_calls = ilap_slow_start(times_ns, count);
    contender->warmup_known = true;
}

static bool warm_until_settled(ilap_contender *contender, ilap_arena *arena,
                               const ilap_budget *budget) {
    ilap_launch_record *launch = ilap_current_launch(contender);
    ilap_numbers times_ns = {0}, chunk;
    reconsider_slow_start(contender);
    ILAP_PUSH(arena, &times_ns, contender->call_ns);
    uint64_t start = ilap_awake_ns();
    for (double called_ns = 0;;) {
        double spent_ns = ilap_since_ns(start);
        double allowed_ns =
            fmin(ilap_warmup_allowance_ns(budget), fmax(LONGEST_NS, 4 * contender->call_ns));
        /* A call far shorter than its reset would take ages to add up to the shortest warm-up. */
        if (has_warmed(contender, &times_ns, fmax(called_ns, spent_ns / 4), allowed_ns)) break;
        /* A long first call may be a compile, and says nothing of the second: always make that. */
        launch->warmup_cut_short = times_ns.count > 1 && spent_ns + contender->call_ns > allowed_ns;
        if (launch->warmup_cut_short) break;
        double calls = fmin(fmax(CHUNK_NS, called_ns / 8), allowed_ns / 4) / contender->call_ns;
        calls = fmin(calls, 4 * (double)times_ns.count);
        if (!ilap_contender_call(contender, arena, (size_t)fmin(fmax(calls, 1), 20000), &chunk))
            return false;
        ILAP_EACH (time_ns, &chunk) {
            ILAP_PUSH(arena, &times_ns, *time_ns);
            called_ns += *time_ns;
        }
    }
    launch->warmup_calls = times_ns.count - 1;
    learn_slow_start(contender, times_ns.items + 1, times_ns.count - 1);
    size_t recent = (times_ns.count + 2) / 3;
    contender->call_ns = ilap_median(times_ns.items + times_ns.count - recent, recent);
    return true;
}

/* Only a --time that the user gave cuts it short. */
static bool warm_by_count(ilap_contender *contender, ilap_arena *arena, const ilap_budget *budget) {
    ilap_launch_record *launch = ilap_current_launch(contender);
    double allowed_ns =
        budget->limit_ns > budget->budget_ns ? INFINITY : 2 * ilap_warmup_allowance_ns(budget);
    for (uint64_t start = ilap_awake_ns(); launch->warmup_calls < (size_t)budget->fixed_warmup;) {
        ilap_numbers ignored;
        size_t calls =
            ilap_calls_at_once(contender, (size_t)budget->fixed_warmup - launch->warmup_calls);
        launch->warmup_cut_short = ilap_since_ns(start) > allowed_ns;
        if (launch->warmup_cut_short) break;
        if (!ilap_contender_call(contender, arena, calls, &ignored)) return false;
        launch->warmup_calls += calls;
    }
    return true;
}

bool ilap_warm_up(ilap_contender *contender, const ilap_budget *budget) {
    /* A profiler keeps every call, so a shadow makes few. */
    ilap_budget brief = *budget;
    if (contender->original && budget->fixed_warmup < 0) {
        brief.fixed_warmup = (long)fmin(fmax(100 * ILAP_MS / contender->call_ns, 1), 20);
        budget = &brief;
    }
    ilap_arena arena = {0};
    bool sound =
        (budget->fixed_warmup < 0 ? warm_until_settled : warm_by_count)(contender, &arena, budget);
    /* The first call of another workload may still compile or allocate. */
    for (size_t workload = 1; sound && workload < contender->workloads.count; workload++) {
        ilap_numbers ignored;
        ilap_contender_choose(contender, workload);
        sound = ilap_contender_call(contender, &arena, 1, &ignored);
    }
    ilap_contender_choose(contender, 0);
    ilap_arena_free(&arena);
    return sound;
}
