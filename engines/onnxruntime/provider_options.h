/* Options that take more than passing on. The adapter and tune's recipe both go by this. */
#pragma once

#include "plan/values.h"

/* The keys of those provider and session options that make a provider capture its first call, and
 * replay it after that. */
ilap_strings ilap_replay_options(ilap_arena *arena, const ilap_assignments *settings);

/* For an option "KEY=VALUE" of the built-in OpenVINO provider, which its plugin would ignore: the
 * "PROPERTY=VALUE" that stands for it in load_config. Otherwise NULL. */
const char *ilap_openvino_property(ilap_arena *arena, const char *option);
