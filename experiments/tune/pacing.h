/* How a search's time is shared. Pure: the caller reads the clock. */
#pragma once

#include "experiments/tune/race.h"
#include "measuring/runner/budget.h"

/* By default, however slow the model. */
#define ILAP_LONGEST_TUNING_NS (600 * ILAP_S)

/* `look_ns` is the least that one launch of a candidate takes; 0 while that is not known. */
double ilap_usual_time_ns(size_t candidates, double look_ns);

typedef struct ilap_search_clock {
    double budget_ns, now_ns; /* both from the command's start */
    double look_ns;
    double tail_ns; /* that the leader takes for the calls that a tail needs; 0 for no tail */
} ilap_search_clock;

/* The rest is for measuring the winner again. */
double ilap_search_end_ns(const ilap_search_clock *clock);

typedef struct ilap_heat {
    ilap_indexes members;
    ilap_brief_launch launch;
} ilap_heat;

/* The default, alone. */
ilap_heat ilap_first_heat(ilap_arena *arena, const ilap_race *race, const ilap_search_clock *clock);
/* It has no members once the race is decided, or out of time. */
ilap_heat ilap_next_heat(ilap_arena *arena, ilap_race *race, const ilap_search_clock *clock);

/* How long to wait for a candidate's load or call, where a like one took `step_ns`. That is NaN for
 * one that is like none so far, or that compiles. */
double ilap_patience_ns(const ilap_search_clock *clock, double step_ns, bool has_time_limit);
