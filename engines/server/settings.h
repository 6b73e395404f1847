#pragma once

#include "plan/variant.h"

extern const ilap_setting_group ilap_server_settings;
extern const ilap_setting ilap_wait_setting;

/* Refuses a key that is missing, or that the result would hold. */
bool ilap_check_server_settings(ilap_arena *arena, const ilap_plan *plan, ilap_error *error);
