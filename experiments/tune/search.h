/* All that is known during one search. */
#pragma once

#include "experiments/tune/pacing.h"
#include "experiments/tune/plan.h"
#include "experiments/tune/race.h"

/* What has been seen of a candidate, beside its entrant in the race. */
typedef struct ilap_trial {
    ilap_launches launches;
    ilap_observations *observations; /* with all but the launches; NULL before the first */
    const char *reason;              /* why it is out, or beyond the limits */
    bool was_started;
    bool needs_room;                   /* it failed beside others, so it is loaded alone */
    const char *failure_beside_others; /* until it has had its second chance */
    bool broke_limits;                 /* in a confirming run */
    double step_ns;                    /* the longest that it kept us waiting, as for its load */
    double call_ns;
    size_t audio_output;
    ilap_slow_start_seen slow_start;
    const ilap_contender *outputs; /* of a reference: what it gave in its first heat */
} ilap_trial;

/* The readings of one measure, as logarithms of its figures. */
typedef struct ilap_track {
    ilap_measure measure;
    ilap_readings readings;
    ilap_scores scores;
} ilap_track;

typedef struct ilap_search {
    ilap_arena *arena;
    ilap_arena fitting; /* for the scores, until they are fitted again */
    const ilap_job *job;
    const ilap_tune_plan *plan;
    ilap_race race;
    ilap_trial *trials;
    ILAP_LIST(ilap_track) tracks; /* the goal's first */
    size_t heats, looks;
    double looks_ns;  /* the least that those could have taken */
    double waited_ns; /* for compiling, which the default budget leaves out */
    double search_ns; /* before the latest confirming run; NaN until the heats end */
    ilap_observer observer;
    const char *doing, *leader; /* for the progress line */
    double expected_ns;
} ilap_search;

/* The search must stay at one address. */
void ilap_open_search(ilap_search *search, ilap_arena *arena, const ilap_job *job,
                      ilap_observer observer);
void ilap_close_search(ilap_search *search);

/* Fits the scores, and holds each candidate against the limits. */
void ilap_take_stock(ilap_search *search);
/* Its figure as the search has it; NaN if it has none. */
double ilap_rough_figure(const ilap_search *search, const char *measure, size_t candidate);

ilap_search_clock ilap_read_clock(const ilap_search *search);
size_t ilap_count_tried(const ilap_search *search);
/* With it go those whose outputs are held to its own, unless it is the default. */
void ilap_rule_out(ilap_search *search, size_t candidate, const char *reason);

/* For a part of the search: shows the whole search's time, with `doing` and `leader`. */
ilap_observer ilap_observe_search(ilap_search *search);
