/* Figures that compare variants. */
#pragma once

#include "result/result.h"

/* Adds each variant's measures and speedup, and the leads, from the launches in a result. */
void ilap_add_figures(ilap_result *result);

ilap_speedup ilap_describe_ratio(const char *baseline_name, ilap_estimate ratio, size_t launches,
                                 double margin, double level);
/* The same, from two series of one run. */
ilap_speedup ilap_describe_speedup(const ilap_result *result, const char *baseline_name,
                                   const ilap_series *baseline, const ilap_series *variant,
                                   double level);

/* For one part of a call, which may take no time on either side. A change counts if it is sure, and
 * over half the margin of the whole call. */
ilap_change ilap_describe_change(const ilap_result *result,
                                 const ilap_variant_result *baseline_variant,
                                 const ilap_series *baseline, const ilap_series *variant,
                                 double level);
