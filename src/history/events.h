/* A history's changes as a reader thinks of them: those of one variant at one time are one event.
 */
#pragma once

#include "result/result.h"

typedef struct ilap_event {
    const ilap_history_series *series; /* the first that has it */
    const ilap_history_change *change;
    ilap_strings others; /* the further measures that changed then */
} ilap_event;
typedef ILAP_LIST(ilap_event) ilap_events;

/* Of the series' own changes, or of those that are shared. The newest comes first. */
ilap_events ilap_list_events(ilap_arena *arena, const ilap_result *history, bool shared);

const ilap_history_point *ilap_point_of(const ilap_history_series *series, double index);
/* "p99", "median after 1 s" */
const char *ilap_phrase_series_measure(ilap_arena *arena, const ilap_history_series *series);
/* "2026-12-08", or with "03:00" where a neighbour is of the same day. */
const char *ilap_phrase_when(ilap_arena *arena, const ilap_history_series *series, double index);
/* Seven letters of a hash, and any other text whole. */
const char *ilap_phrase_commit(ilap_arena *arena, const char *commit);
/* "from 2026-12-01 to 2026-12-08", "on 2026-12-08" */
const char *ilap_phrase_days(ilap_arena *arena, const char *first, const char *last);
