/* Where a variant's nodes ran, and the rule for when that is not where it was asked to run. */
#pragma once

#include "measuring/runner/recording.h"
#include "plan/variant.h"

/* Turns what an adapter described into the record's placement. A variant none of whose nodes is
 * shown to be on the device that it asked for fails, unless it allows a fallback. */
bool ilap_settle_placement(ilap_arena *arena, const ilap_variant *variant,
                           ilap_variant_record *record, ilap_error *error);

/* Counts more nodes on a device. */
void ilap_place(ilap_arena *arena, ilap_variant_record *record, const char *device, double nodes);
