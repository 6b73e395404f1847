/* How far a figure from a sensor can be trusted. */
#pragma once

#include "measures/subject.h"

/* The calls in the windows of the sensor of this name. */
double ilap_count_sensed_calls(const ilap_variant_result *variant, const char *sensor);

/* Whether there are such calls, and too few to have met each of its requests. */
bool ilap_met_only_some_requests(const ilap_variant_result *variant, double calls);

/* Why the variant's figure cannot clear a limit; or NULL. The variant may be NULL. */
const char *ilap_doubt_of_sensor(const ilap_variant_result *variant, const ilap_measure *measure);

/* True if the subject and its baseline are from two runs whose sensor covered different parts.
 * Within one run, a variant is rightly charged for the parts that it uses. */
bool ilap_covers_other_parts(const ilap_subject *subject, const ilap_measure *measure);
