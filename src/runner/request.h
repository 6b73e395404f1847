/* The request that tells a worker what to load. */
#pragma once

#include "plan/values.h"
#include "protocol/protocol.h"

/* Starts an ILAP_MSG_OPEN or ILAP_MSG_PROBE message. `overrides` are "NAME=VALUE", and take the
 * place of the settings of those names. */
void ilap_begin_load_request(ilap_buffer *request, ilap_message_type type, const char *adapter,
                             const char *model, const ilap_assignments *settings,
                             const ilap_strings *overrides);
