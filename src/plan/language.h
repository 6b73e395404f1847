/* A language model's tests, as llama-bench makes them from -p, -n, -pg and -d. */
#pragma once

#include "plan/engine.h"

extern const ilap_setting_group ilap_language_settings;
extern const ilap_setting ilap_n_prompt_setting, ilap_n_gen_setting, ilap_pg_setting,
    ilap_joined_setting, ilap_n_depth_setting, ilap_ctx_size_setting;

const char *ilap_name_test(ilap_arena *arena, int64_t prompt, int64_t generated, int64_t depth);

/* Takes those four settings out of `settings`. Fails for a test that the context cannot hold. */
bool ilap_list_language_tests(ilap_arena *arena, const ilap_model *model,
                              ilap_assignments *settings, ilap_tests *tests, ilap_error *error);

/* Defaults for one token into an empty cache. */
bool ilap_prefer_one_token(ilap_arena *arena, ilap_assignments *settings, ilap_error *error);

/* Of the tests that these settings make. */
double ilap_longest_prompt(const ilap_assignments *settings);
