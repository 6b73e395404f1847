/* What a variant's calls held, as part of its result: requests, items, audio and invented data. */
#pragma once

#include "inputs/feed.h"
#include "measuring/runner/recording.h"
#include "result/result.h"

/* The variant has its launches. */
void ilap_add_workload(ilap_result *result, ilap_variant_result *variant, const ilap_feed *feed,
                       const ilap_variant_record *record);
