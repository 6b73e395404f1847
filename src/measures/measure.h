/* The table of measures. A new row is computed and saved by every experiment, and `run` shows it.
 */
#pragma once

#include "measures/estimators.h"
#include "result/variant.h"

typedef enum ilap_unit { ILAP_NANOSECONDS, ILAP_BYTES, ILAP_ITEMS, ILAP_PER_SECOND } ilap_unit;

/* The values that a measure is estimated from: one for each call or token, or one for each launch.
 */
typedef enum ilap_observed {
    ILAP_CALLS,
    ILAP_FIRST_TOKENS,
    ILAP_LATER_TOKENS,
    ILAP_LOADS,
    ILAP_FIRST_CALLS,
    ILAP_PEAK_MEMORY,
    ILAP_COLD_LOADS,
    ILAP_COLD_FIRST_CALLS,
    ILAP_OBSERVED_KINDS
} ilap_observed;

/* The table that has its column. Every view shows the median in a way of its own. */
typedef enum ilap_shown_in {
    ILAP_DETAILS_TABLE,
    ILAP_TOKENS_TABLE,
    ILAP_ANSWERS_TABLE,
    ILAP_EVERY_VIEW
} ilap_shown_in;

typedef struct ilap_measure {
    const char *name;
    ilap_unit unit;
    enum { ILAP_LESS_IS_BETTER, ILAP_MORE_IS_BETTER } direction;
    ilap_observed observed;
    ilap_estimator *estimator;
    double probability;
    /* Its field in a variant. With none, its figure goes under `measures`. */
    size_t offset, size;
    const char *heading; /* if that is not its name */
    ilap_shown_in shown_in;
} ilap_measure;

/* In the order of their columns. An empty row ends it. */
extern const ilap_measure ilap_measures[];

/* Gives a variant the figure of every measure that it has values for. `level` is that of the
 * intervals. */
void ilap_add_measures(ilap_arena *arena, ilap_variant_result *variant, const ilap_series *series,
                       double level);
/* NaN where it has none. */
ilap_estimate ilap_figure_of(const ilap_variant_result *variant, const ilap_measure *measure);
