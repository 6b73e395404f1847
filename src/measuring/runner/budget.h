/* How the time is shared between launches, rounds and calls. Pure: the caller reads the clock.
 *
 * On a quiet machine more launches narrow an interval and more calls hardly do, so when time is
 * short a launch gives up its rounds before the run gives up launches. */
#pragma once

#include "core/base/units.h"
#include "plan/values.h"

/* Against a call this long, waking up after a stop costs nothing that shows. */
#define ILAP_SLOW_CALL_NS (250 * ILAP_MS)

/* The first launch warms up for at least this long, to see a slow start that holds level for a
 * while. Later launches then make at least as many calls as that start lasted. */
#define ILAP_FIRST_WARMUP_NS (300 * ILAP_MS)

/* In one result, which then takes under 1 GB of memory. */
enum { ILAP_MOST_SAMPLES = 10000000 };

/* A launch that only has to rank its variants roughly. The first two are for each of them. */
typedef struct ilap_brief_launch {
    double warmup_ns; /* the least; it may take four times as long to settle */
    double timing_ns; /* in a few rounds at least */
    double end_ns;    /* from its start; or 0, if it is late already. After that, only its first
                         variant is still loaded */
} ilap_brief_launch;

typedef struct ilap_budget {
    size_t variants;
    double budget_ns; /* no launch starts that would end after this, once there are enough */
    double limit_ns;  /* how far a slow model may go past the budget to get enough */
    size_t fixed_launches, fixed_runs; /* 0 when not fixed */
    size_t tail_calls;                 /* that the rarest tail that was asked for needs; or 0 */
    unsigned window_sensors;           /* a bit for each of sensing.h that is wanted */
    long fixed_warmup;                 /* negative when not fixed */
    bool skips_rewarm;                 /* in the launch under way */
    ilap_brief_launch brief;           /* all 0 for the usual kind */
} ilap_budget;

ilap_budget ilap_make_budget(const ilap_assignments *settings, size_t variants);

bool ilap_is_brief(const ilap_budget *budget);

/* Refuses fixed counts that make too many samples. */
bool ilap_check_budget(const ilap_budget *budget, ilap_error *error);

/* The most that one warm-up may take. */
double ilap_warmup_allowance_ns(const ilap_budget *budget);

/* Timed calls in one block of a round, counted from 0. */
size_t ilap_block_calls(const ilap_budget *budget, double call_ns, size_t round);
/* Untimed calls at the start of a block. */
size_t ilap_rewarm_calls(const ilap_budget *budget, double call_ns, bool was_stopped);

typedef struct ilap_turn {
    size_t untimed, timed; /* calls, in that order */
} ilap_turn;

/* If all turns were alike, a call that is slow at a fixed period could be timed always or never,
 * and in every launch the same. So `luck`, from 0 to 1, stretches or shrinks a turn, and starts a
 * launch's first one late. */
ilap_turn ilap_vary_turn(const ilap_budget *budget, ilap_turn usual, double call_ns, size_t round,
                         double luck);

/* Variants that are loaded and about to be timed together. Times count from the command's start. */
typedef struct ilap_group_cost {
    size_t launches_done;
    double share;            /* of the variants */
    double launch_start_ns;  /* when their launch began */
    double setup_ns;         /* what loading and warming them took */
    double round_ns;         /* the estimate of one round */
    double later_share;      /* of that setup, that later launches will need; 0 for all of it */
    double timing_before_ns; /* that the rounds of the group before them took */
    double sensing_ns;       /* that one window of each of them takes, for all sensors */
} ilap_group_cost;

/* How long a launch is worth, by what its rounds have shown so far. */
typedef enum ilap_pace {
    ILAP_PACE_USUAL,
    ILAP_PACE_PLAIN,     /* the variants differ so much that a short one tells them apart */
    ILAP_PACE_NOISY,     /* its own noise still outweighs the spread between launches */
    ILAP_PACE_DISTURBED, /* other work has left it too few pairs, and is likely to end */
    ILAP_PACE_COVERING,  /* some requests have not been timed yet */
    ILAP_PACES
} ilap_pace;

typedef struct ilap_round_plan {
    size_t fewest, most;
    double wanted_ns[ILAP_PACES]; /* go on past the fewest rounds until this much is spent */
    double allowed_ns;            /* start no round after the first that would end later */
    bool only_launch;             /* there is no time for others */
    size_t windows;               /* of each sensor, after the rounds */
} ilap_round_plan;

ilap_round_plan ilap_plan_rounds(const ilap_budget *budget, const ilap_group_cost *cost);
bool ilap_wants_round(const ilap_round_plan *plan, ilap_pace pace, size_t done, double spent_ns,
                      double round_ns);

/* `usual_ns` is what a launch takes, and `least_ns` what it takes with one round. */
bool ilap_affords_launch(const ilap_budget *budget, size_t done, double now_ns, double usual_ns,
                         double least_ns);

/* When the run will end at the latest, as far as can be told; infinite if it cannot. */
double ilap_expected_end_ns(const ilap_budget *budget, size_t done, double launch_start_ns,
                            double usual_ns);
