/* The request that tells a worker what to load. */
#pragma once

#include "model/backend.h"
#include "plan/values.h"
#include "protocol/protocol.h"

/* The overrides that tell an adapter its runtime. */
ilap_strings ilap_backend_settings(ilap_arena *arena, const ilap_backend *backend);

/* Starts an ILAP_MSG_OPEN or ILAP_MSG_PROBE message. `overrides` are "NAME=VALUE", and take the
 * place of the settings of those names. The setting "given" lists those not left at a default. */
void ilap_begin_load_request(ilap_buffer *request, ilap_message_type type, const char *adapter,
                             const char *model, const ilap_assignments *settings,
                             const ilap_strings *overrides);
