/* The kinds of figure that several parts of a result hold. */
#pragma once

#include "core/stats/estimate.h"
#include "result/form.h"

typedef struct ilap_times {
    ilap_estimate median;
    double mean, stddev, min, max, p90, p99, count;
} ilap_times;

typedef struct ilap_speedup {
    const char *baseline; /* NULL where there is no speedup */
    ilap_estimate ratio;
    ilap_verdict verdict;
    double level, launches;
    double calm_launches; /* that it is from, if disturbed blocks were set aside; else 0 */
} ilap_speedup;

/* A figure over its baseline's. */
typedef struct ilap_figure_change {
    ilap_estimate ratio;
    const char *baseline; /* NULL where there is none */
    double from;          /* the baseline's figure */
    ilap_verdict verdict; /* faster is better, whatever the measure */
    double level, launches;
} ilap_figure_change;

/* A measure's value for one variant. */
typedef struct ilap_figure {
    const char *name;
    ilap_estimate estimate;
    const char *unit;
    bool asked; /* by --measure or --limit */
    ilap_figure_change change;
} ilap_figure;
typedef ILAP_LIST(ilap_figure) ilap_figures;

extern const char *const ilap_change_verdict_names[];

/* NULL if there is none of this name. */
ilap_figure *ilap_find_figure(const ilap_figures *figures, const char *name);

/* How one part of a call, a phase or an operator, changed from the baseline's. */
typedef struct ilap_change {
    double baseline_ns, ns;
    ilap_estimate change_ns;
    ilap_verdict verdict;
} ilap_change;

#define ILAP_CHANGE_FIELDS(type)                                                                   \
    ILAP_FIELD_AS("baseline_ns", type, change.baseline_ns, &ilap_real, ILAP_REQUIRED),             \
        ILAP_FIELD_AS("ns", type, change.ns, &ilap_real, ILAP_REQUIRED),                           \
        ILAP_FIELD_AS("change_ns", type, change.change_ns, &ilap_estimate_form, ILAP_REQUIRED),    \
        ILAP_FIELD_AS("verdict", type, change.verdict, ILAP_ONE_OF(ilap_verdict_names),            \
                      ILAP_REQUIRED)

/* The interval of an estimate whose value stands beside it under another key. */
#define ILAP_INTERVAL_FIELDS(type, member)                                                         \
    ILAP_FIELD_AS("low", type, member.low, &ilap_real),                                            \
        ILAP_FIELD_AS("high", type, member.high, &ilap_real)

extern const ilap_form ilap_estimate_form, ilap_times_form, ilap_speedup_form, ilap_figure_form,
    ilap_figures_form;
