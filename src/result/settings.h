#pragma once

#include "plan/values.h"
#include "result/json.h"
#include "result/recording.h"

/* {NAME: {requested, effective, source}} for a variant's settings, or for the whole command's. A
 * value is effective as requested unless the adapter reported another. */
json_t *ilap_describe_settings(const ilap_assignments *settings, const ilap_facts *facts,
                               bool per_variant);
