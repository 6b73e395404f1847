/* What `history` finds. docs/reference/results.md explains each field. */
#pragma once

#include "result/figures.h"

/* Something other than a figure that is not the same in two results. */
typedef struct ilap_diff_entry {
    const char *name, *field, *old, *new;
} ilap_diff_entry;
typedef ILAP_LIST(ilap_diff_entry) ilap_differences;

typedef struct ilap_history_point {
    const char *created, *commit, *label, *path;
    ilap_estimate figure;
    ilap_estimate ratio; /* over the baseline's, in a series that has one */
    double level;        /* of the ratio in such a series, and otherwise of the figure */
    bool stands_out;     /* from its level */
} ilap_history_point;

typedef struct ilap_history_change {
    double index, earliest, latest;
    ilap_estimate change;
    ilap_verdict verdict; /* faster is better, whatever the measure */
    double from, to;      /* the figure at each level */
    bool gradual;
    ilap_differences differences;
    bool paired; /* it is of the ratio to the baseline */
} ilap_history_change;
typedef ILAP_LIST(ilap_history_change) ilap_history_changes;

typedef struct ilap_history_series {
    const char *name, *measure, *at, *unit;
    const char *job, *experiment, *test, *host;
    const char *setup;    /* what sets it apart from others of its name that took turns with it */
    const char *baseline; /* that it was paired with in every result; or NULL */
    bool asked;
    bool current; /* its last point is among the newest results */
    double noise;
    ILAP_LIST(ilap_history_point) points;
    ilap_history_changes changes;
    /* Of a baseline: those that the variants paired with it had too, with no recorded cause. */
    ilap_history_changes shared_changes;
} ilap_history_series;

typedef struct ilap_history_record {
    double results;
    const char *first, *last; /* when they were measured */
    ilap_strings failed;      /* variants, in the newest results */
} ilap_history_record;

extern const ilap_form ilap_difference_form, ilap_history_point_form, ilap_history_change_form,
    ilap_history_series_form, ilap_history_form;

/* What its changes were looked for in: the ratio if the series is paired, or else the figure. */
ilap_estimate ilap_followed_in(const ilap_history_series *series, const ilap_history_point *point);
/* Whether each change lies among the points, as every report takes for granted. */
bool ilap_is_sound_series(const ilap_history_series *series);
