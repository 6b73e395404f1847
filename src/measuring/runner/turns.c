#include "measuring/runner/turns.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/platform/signals.h"
#include "measures/samples.h"
#include "measuring/runner/launch.h"
#include "plan/command_settings.h"

/* A machine's own speed changes too. So the fewer launches in a row show a difference, the larger
 * it must be. One is enough only where calls are slow, or no other is to come. */
static const double suspect_from[] = {2, 1.5, 1.25};
#define SUSPECT_SLOW_CALL 1.5
#define CONFIRMED_FROM 1.25
/* Less than this is the caches. */
#define LEAST_DIFFERENCE_NS (50 * ILAP_US)

/* In turns, of the blocks that follow a stop: the others would water down what it does. */
static double median_of_launch(const ilap_contender *contender, size_t launch) {
    const ilap_variant_record *record = contender->record;
    if (launch >= record->series.count) return NAN;
    const ilap_numbers *all = &record->series.items[launch];
    ilap_arena arena = {0};
    ilap_numbers resumed = {0};
    for (size_t round = 0; round < all->count; round++)
        if (record->launches.items[launch].blocks.items[round].follows_stop)
            ILAP_PUSH(&arena, &resumed, all->items[round]);
    double median = ilap_median_of(resumed.count ? &resumed : all);
    ilap_arena_free(&arena);
    return median;
}

/* Whether `ns` lies beyond `other_ns` by this factor: above it for a positive `way`, or else below.
 */
static bool is_beyond(double ns, double other_ns, double way, double factor) {
    return way * log(ns / other_ns) >= log(factor) && fabs(ns - other_ns) >= LEAST_DIFFERENCE_NS;
}

typedef struct {
    ilap_contender *contender; /* NULL if there is none */
    size_t launches;           /* the latest ones, which show it */
    double way;                /* 1 if it is slower in turns, and -1 if faster */
    double turns_ns, alone_ns;
} suspect;

static suspect examine(const ilap_runner *runner, ilap_contender *contender, bool was_last) {
    const ilap_numbers *alone = &contender->alone_ns;
    size_t done = runner->launches;
    if (contender->record->error || contender->is_cleared || !done || alone->count != done)
        return (suspect){0};
    double latest_ns = median_of_launch(contender, done - 1), alone_ns = alone->items[done - 1],
           way = latest_ns > alone_ns ? 1 : -1;
    bool is_slow = fmax(latest_ns, alone_ns) >= ILAP_SLOW_CALL_NS;
    for (size_t count = ILAP_MIN(done, ILAP_COUNT(suspect_from)); count; count--) {
        double factor = count == 1 && is_slow ? SUSPECT_SLOW_CALL : suspect_from[count - 1];
        bool all = count > 1 || is_slow || (was_last && done == 1);
        for (size_t i = done - count; i < done; i++)
            all &= is_beyond(median_of_launch(contender, i), alone->items[i], way, factor);
        if (all) return (suspect){contender, count, way, latest_ns, alone_ns};
    }
    return (suspect){0};
}

static void keep_launches(ilap_runner *runner, size_t first, size_t end) {
    ILAP_EACH (contender, &runner->contenders) {
        ilap_variant_record *record = contender->record;
        size_t last = ILAP_MIN(end, record->launches.count), from = ILAP_MIN(first, last);
        for (size_t i = from; i < last; i++) {
            record->launches.items[i - from] = record->launches.items[i];
            record->series.items[i - from] = record->series.items[i];
        }
        record->launches.count = record->series.count = last - from;
        if (last == from) contender->requests.position = 0;
        contender->alone_ns.count = ILAP_MIN(contender->alone_ns.count, last - from);
    }
    runner->launches = end - first;
}

/* Makes launches alone, for as long as they bear the suspicion out. */
static bool confirm(ilap_runner *runner, suspect *s) {
    size_t in_turns = runner->launches,
           controls =
               s->alone_ns >= ILAP_SLOW_CALL_NS || runner->budget.fixed_launches == 1 ? 1 : 2;
    bool holds = true;
    runner->exclusive = true;
    for (size_t control = 0; holds && control < controls; control++) {
        ilap_run_launch(runner);
        s->alone_ns = median_of_launch(s->contender, runner->launches - 1);
        for (size_t i = in_turns - s->launches; i < in_turns; i++)
            holds &=
                is_beyond(median_of_launch(s->contender, i), s->alone_ns, s->way, CONFIRMED_FROM);
    }
    return holds && !ilap_interrupted();
}

static void warn(ilap_contender *contender, const char *finding, const char *consequence) {
    ILAP_PUSH(contender->arena, &contender->record->facts,
              {ILAP_FACT_WARNING, "turns_disturb",
               ilap_format(contender->arena, "%s. %s", finding, consequence)});
}

#define WENT_EXCLUSIVE                                                                             \
    "So the variants were measured one at a time, which widens the intervals. --exclusive does "   \
    "that from the start."

static bool look_into(ilap_runner *runner, suspect s) {
    ilap_arena *arena = runner->arena;
    size_t in_turns = runner->launches;
    bool has_time = ilap_runner_elapsed_ns(runner) + runner->launch_ns <= runner->budget.limit_ns,
         is_confirmed = has_time && confirm(runner, &s), is_suspect = is_confirmed || !has_time,
         switches = is_confirmed && !ilap_lookup(&runner->plan->settings, &ilap_exclusive_setting);
    s.contender->is_cleared = true;
    if (is_suspect)
        warn(s.contender,
             ilap_format(arena, "a call takes %s in turns with the others, and %s %s",
                         ilap_format_duration(arena, s.turns_ns),
                         ilap_format_duration(arena, s.alone_ns),
                         has_time ? "alone" : "in its warm-up, which it made alone"),
             switches ? WENT_EXCLUSIVE
                      : "The figures are those in turns; --exclusive measures it alone.");
    if (is_suspect && !switches)
        s.contender->record->doubt = "took another time in turns than alone";
    keep_launches(runner, switches ? in_turns : 0, switches ? runner->launches : in_turns);
    runner->exclusive = switches;
    return switches;
}

bool ilap_check_turns(ilap_runner *runner, bool was_last_launch) {
    bool any_hung = false;
    if (ilap_interrupted()) return false;
    ILAP_EACH (contender, &runner->contenders) {
        if (contender->hung_in_turns)
            warn(contender,
                 "a call gave no answer for 5 s or more, perhaps since it had been stopped for the "
                 "others' turns. The run began again, and that call is in no figure",
                 WENT_EXCLUSIVE);
        any_hung |= contender->hung_in_turns;
        contender->hung_in_turns = false;
    }
    if (any_hung) {
        keep_launches(runner, 0, 0);
        return runner->exclusive = true;
    }
    ILAP_EACH (contender, &runner->contenders) {
        if (runner->exclusive || runner->launches > ILAP_MOST_LOOKS_AT_TURNS) break;
        suspect s = examine(runner, contender, was_last_launch);
        if (s.contender && look_into(runner, s)) return true;
    }
    return false;
}
