#pragma once

#include "plan/values.h"
#include "result/recording.h"

#include <jansson.h>

/* {NAME: {requested, effective, source}} for a variant's settings, or for the whole command's. A
 * value is effective as requested unless the adapter reported another. */
json_t *ilap_describe_settings(const ilap_assignments *settings, const ilap_facts *facts,
                               bool per_variant);

/* The same for `inferlap devices`, with where each value came from: for all that are not at their
 * default, and all of a Tenstorrent card's. */
json_t *ilap_describe_sources(const ilap_assignments *settings);
