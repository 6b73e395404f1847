/* Figures that compare variants. */
#pragma once

#include "measures/asked.h"
#include "measures/subject.h"

/* Gives a variant the measures that have a field of their own, such as `latency_ns`. */
void ilap_fill_fields(const ilap_subject *subject);

/* Puts the usual measures and those that are asked for into `figures`, with their changes, and
 * warns of any that is asked for and has too few calls. */
void ilap_add_measures(ilap_result *result, const ilap_subject *subject, const ilap_asked *asked,
                       ilap_figures *figures);

/* Adds each variant's speedup, and the leads. */
void ilap_add_speedups(ilap_result *result, const ilap_subjects *subjects);

/* Warns of each measure that is asked for, and that none of the subjects has. */
void ilap_warn_of_missing_measures(ilap_result *result, const ilap_subjects *subjects,
                                   const ilap_asked *asked);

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
