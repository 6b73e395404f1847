/* The table of measures. A new row is computed and saved by every experiment, and `run` shows it.
 * One whose statistic can be compared also serves --measure, --limit and `diff`. */
#pragma once

#include "measures/estimators.h"
#include "result/variant.h"

typedef enum ilap_unit {
    ILAP_NANOSECONDS,
    ILAP_BYTES,
    ILAP_ITEMS,
    ILAP_PER_SECOND,
    ILAP_FACTOR,
    ILAP_SHARE,
    ILAP_JOULES,
    ILAP_WATTS
} ilap_unit;
/* As a result spells them. */
extern const char *const ilap_unit_names[];

/* The table that has its column. Every view shows the median in a way of its own. */
typedef enum ilap_shown_in {
    ILAP_DETAILS_TABLE,
    ILAP_TOKENS_TABLE,
    ILAP_ANSWERS_TABLE,
    ILAP_ANSWERS_FOR_ITEMS, /* that one, for a variant that was given requests, a batch or a count
                               of items */
    ILAP_UNDER_LOAD,        /* only `throughput` has it */
    ILAP_WHEN_ASKED,
    ILAP_EVERY_VIEW
} ilap_shown_in;

typedef struct ilap_measure {
    const char *name;
    ilap_unit unit;
    enum { ILAP_LESS_IS_BETTER, ILAP_MORE_IS_BETTER } direction;
    ilap_observed observed;
    const ilap_statistic *statistic;
    double probability;
    size_t offset, size; /* of its own field in a variant, if it has one */
    const char *heading; /* if that is not its name */
    ilap_shown_in shown_in;
    const char *sensor;  /* that it comes from, which a machine may lack; or NULL */
    const char *beside;  /* a measure that is shown wherever this one is asked for; or NULL */
    bool is_followed;    /* over time, by `history` and --bmf, without being asked for */
    const char *meaning; /* for the help and the manual; NULL where another's covers it */
} ilap_measure;

/* In the order of their columns. An empty row ends it. */
extern const ilap_measure ilap_measures[];

/* One that can be compared: a row of the table, or a statistic such as "p95" or "token.mean". */
bool ilap_find_measure(ilap_arena *arena, const char *name, ilap_measure *measure,
                       ilap_error *error);

/* The fewest values from which it has a figure. */
size_t ilap_values_needed(const ilap_measure *measure);
/* Whether only a variant under load has it. */
bool ilap_needs_load(const ilap_measure *measure);

/* Whether it is for one item. */
bool ilap_needs_items(const ilap_measure *measure);

/* "it has no energy: ...", for a variant with these sensors that has no such figure. */
const char *ilap_explain_absence(ilap_arena *arena, const ilap_sensor_records *sensors,
                                 const ilap_measure *measure);

/* Whether only a language model has it. */
bool ilap_needs_tokens(const ilap_measure *measure);

/* From the measure's own field, or else from `measures`. NaN where it has none. */
ilap_estimate ilap_figure_of(const ilap_variant_result *variant, const ilap_measure *measure);
