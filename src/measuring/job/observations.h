/* Putting what was asked of a variant, and what was observed, into a result. */
#pragma once

#include "inputs/feed.h"
#include "measuring/runner/recording.h"
#include "result/result.h"

void ilap_add_observations(ilap_result *result, const ilap_plan *plan, const ilap_feed *feed,
                           const ilap_variant_record *record);
