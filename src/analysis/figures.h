#pragma once

#include "stats/series.h"

#include <jansson.h>

/* Adds each variant's times, memory and speedup, and the leads, from the launches in a result. */
void ilap_add_figures(json_t *result);

/* {median, low, high, mean, ...}; NULL for no times. Sorts them. `typical` gives the interval,
 * which is widened if the median falls outside it. */
json_t *ilap_describe_times(ilap_numbers *times_ns, ilap_estimate typical);

/* {baseline, value, low, high, verdict, ...} */
json_t *ilap_describe_ratio(const char *baseline_name, ilap_estimate ratio, size_t launches,
                            double margin, double level);

/* The same, from two series of one run. */
json_t *ilap_describe_speedup(const json_t *result, const char *baseline_name,
                              const ilap_series *baseline, const ilap_series *variant,
                              double level);

/* Adds `baseline_ns`, `ns`, `change_ns` and a `verdict` for one part of a call, which may take no
 * time on either side. A change counts if it is sure, and over half the margin of the whole call.
 */
void ilap_add_change(json_t *into, const json_t *result, const json_t *baseline_variant,
                     const ilap_series *baseline, const ilap_series *variant, double level);
