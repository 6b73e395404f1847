/* Putting a setting's sources together: default, profile, environment and flag. */
#pragma once

#include "plan/values.h"

/* All settings, from the flags in `typed` and what lies under them. A default in `typed` takes the
 * place of the table's. `own_device_profile` is a variant's own, or NULL for the command's. */
bool ilap_layer_settings(ilap_arena *arena, const ilap_assignments *typed,
                         const ilap_assignment *own_device_profile, ilap_assignments *settings,
                         ilap_error *error);
