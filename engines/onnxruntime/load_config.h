/* OpenVINO's option "load_config", which is JSON. The adapter links no library for that, so it is
 * read here. */
#pragma once

#include "plan/values.h"

/* Adds the settings that adapter/openvino.h describes. */
void ilap_prepare_load_config(ilap_arena *arena, const ilap_assignments *given,
                              ilap_strings *settings);
