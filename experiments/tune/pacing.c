#include "experiments/tune/pacing.h"

#include <math.h>

#define LEAST_USUAL_NS (36 * ILAP_S)
#define USUAL_NS_PER_CANDIDATE (150 * ILAP_MS)
/* A slow model gets time for this many looks at each candidate, and this many more. */
#define LOOKS_PER_CANDIDATE 2
#define FURTHER_LOOKS 24
/* The confirming run wants eight launches of two variants, each somewhat longer than a look. */
#define CONFIRMING_LOOKS 20
#define LEAST_CONFIRMING_NS (12 * ILAP_S)
#define LEAST_CONFIRMING_SHARE 0.3
#define MOST_CONFIRMING_SHARE 0.5
/* Of the search: newcomers may take the first, and their looks are sized to take the second. */
#define MOST_NEWCOMER_SHARE 0.7
#define USUAL_NEWCOMER_SHARE 0.4
/* Those that are read beside the newcomers. */
#define WITH_LEADERS 1.2
#define LONGEST_TIMING_NS (150 * ILAP_MS)
#define SHORTEST_WARMUP_NS (15 * ILAP_MS)
/* The looks at each challenger that the time which is left is shared between. */
#define LOOKS_TO_COME 12
#define LOOKS_TO_COME_FOR_TAIL 3
#define PATIENCE_IN_STEPS 10
#define LEAST_PATIENCE_SHARE 0.125
#define PATIENCE_FOR_COMPILING_NS (300 * ILAP_S)
/* All members of a heat are loaded at once. Small heats come first, to have something to go by. */
enum { LARGEST_HEAT = 14, FIRST_HEAT = 6 };

static double clamp(double value, double least, double most) {
    return fmin(fmax(value, least), most);
}

double ilap_usual_time_ns(size_t candidates, double look_ns) {
    double count = (double)candidates;
    return fmin(fmax(LEAST_USUAL_NS + USUAL_NS_PER_CANDIDATE * count,
                     (LOOKS_PER_CANDIDATE * count + FURTHER_LOOKS) * look_ns),
                ILAP_LONGEST_TUNING_NS);
}

double ilap_search_end_ns(const ilap_search_clock *clock) {
    double budget_ns = clock->budget_ns,
           wanted_ns = CONFIRMING_LOOKS * clock->look_ns + 2 * clock->tail_ns;
    return budget_ns - clamp(wanted_ns,
                             fmin(LEAST_CONFIRMING_SHARE * budget_ns, LEAST_CONFIRMING_NS),
                             MOST_CONFIRMING_SHARE * budget_ns);
}

static double left_ns(const ilap_search_clock *clock) {
    return ilap_search_end_ns(clock) - clock->now_ns;
}

/* 0 if there is time for none. However short the time, one candidate is tried. */
static size_t heat_size(const ilap_search_clock *clock, size_t tried) {
    double fits = left_ns(clock) / clock->look_ns;
    if (fits < 2) return tried < 2 ? 2 : 0;
    return (size_t)fmin(fits, (double)ILAP_MIN(ILAP_MAX(tried, FIRST_HEAT), LARGEST_HEAT));
}

static ilap_brief_launch plan_looks(const ilap_search_clock *clock, double warmup_ns,
                                    double timing_ns) {
    return (ilap_brief_launch){clamp(warmup_ns, SHORTEST_WARMUP_NS, ILAP_FIRST_WARMUP_NS),
                               fmax(timing_ns, 0), fmax(left_ns(clock), 0)};
}

static ilap_brief_launch plan_first_looks(const ilap_search_clock *clock, size_t untried) {
    double spare_ns = (USUAL_NEWCOMER_SHARE * ilap_search_end_ns(clock) - clock->now_ns) /
                          (WITH_LEADERS * (double)untried) -
                      clock->look_ns;
    return plan_looks(
        clock, spare_ns * 2 / 3,
        fmax(fmin(spare_ns / 3, fmax(LONGEST_TIMING_NS, clock->tail_ns)), clock->look_ns / 4));
}

/* Launches differ from each other, so many short looks tell more than a few long ones. But a dear
 * launch deserves some timing, and a tail needs many calls. */
static ilap_brief_launch plan_later_looks(const ilap_search_clock *clock, size_t members) {
    double each_ns = left_ns(clock) / (double)members,
           usual_ns = fmin(each_ns / LOOKS_TO_COME - clock->look_ns,
                           fmax(LONGEST_TIMING_NS, clock->look_ns)),
           tail_ns = fmin(each_ns, clock->tail_ns) / LOOKS_TO_COME_FOR_TAIL;
    return plan_looks(clock, INFINITY, fmax(fmax(usual_ns, clock->look_ns / 2), tail_ns));
}

ilap_heat ilap_first_heat(ilap_arena *arena, const ilap_race *race,
                          const ilap_search_clock *clock) {
    ilap_heat heat = {.launch = plan_first_looks(clock, race->count)};
    ILAP_PUSH(arena, &heat.members, 0);
    return heat;
}

/* Newcomers go first, unless that would leave no time to choose among those that were tried. */
ilap_heat ilap_next_heat(ilap_arena *arena, ilap_race *race, const ilap_search_clock *clock) {
    size_t untried = ilap_count_untried(race), size = heat_size(clock, race->count - untried);
    if (!size) return (ilap_heat){0};
    ilap_indexes challengers = ilap_heat_of_challengers(arena, race, size), newcomers = {0};
    if (!challengers.count || clock->now_ns <= MOST_NEWCOMER_SHARE * ilap_search_end_ns(clock))
        newcomers = ilap_heat_of_newcomers(arena, race, size);
    if (newcomers.count) return (ilap_heat){newcomers, plan_first_looks(clock, untried)};
    return (ilap_heat){challengers, plan_later_looks(clock, ILAP_MAX(challengers.count, 1))};
}

double ilap_patience_ns(const ilap_search_clock *clock, double step_ns, bool has_time_limit) {
    double least_ns = clamp(LEAST_PATIENCE_SHARE * clock->budget_ns, ILAP_S, 5 * ILAP_S),
           wanted_ns = isnan(step_ns) ? PATIENCE_FOR_COMPILING_NS : PATIENCE_IN_STEPS * step_ns;
    if (has_time_limit) wanted_ns = fmin(wanted_ns, fmax(left_ns(clock) / 2, 2 * step_ns));
    return ceil(fmax(wanted_ns, least_ns) / ILAP_S) * ILAP_S;
}
