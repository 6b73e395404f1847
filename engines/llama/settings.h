#pragma once

#include "plan/engine.h"

extern const ilap_engine ilap_llama;
extern const ilap_setting_group ilap_llama_settings;
extern const ilap_setting ilap_batch_size_setting, ilap_embeddings_setting;

/* Refuses -lm beside the older flags that it replaces. */
bool ilap_check_llama_load_modes(ilap_arena *arena, const struct ilap_plan *plan,
                                 ilap_error *error);
