/* What a contender's worker is started as, and what it is told to load. */
#pragma once

#include "measuring/runner/contender.h"

/* The overrides that tell an adapter its runtime. */
ilap_strings ilap_backend_settings(ilap_arena *arena, const ilap_backend *backend);

/* Starts an ILAP_MSG_OPEN or ILAP_MSG_PROBE message. `overrides` are "NAME=VALUE", and take the
 * place of the settings of those names. The setting "given" lists those not left at a default. */
void ilap_begin_load_request(ilap_buffer *request, ilap_message_type type, ilap_worker_role role,
                             const char *adapter, const char *model,
                             const ilap_assignments *settings, const ilap_strings *overrides);

#define ILAP_LAUNCHER_OUTPUT "stdout.txt"

/* Adds the engine's own "NAME=VALUE" settings to `overrides`. */
ilap_command ilap_worker_command(const ilap_contender *contender, ilap_strings *overrides);

/* Puts the ILAP_MSG_OPEN message in the worker's request. */
void ilap_begin_open_request(ilap_contender *contender, ilap_strings *overrides);
