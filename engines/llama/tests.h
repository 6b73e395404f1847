/* A language model's tests, as llama-bench makes them from -p, -n, -pg and -d. */
#pragma once

#include "plan/engine.h"

const char *ilap_name_test(ilap_arena *arena, int64_t prompt, int64_t generated, int64_t depth);

/* Takes those four settings out of `settings`. Fails for a test that the context cannot hold. */
bool ilap_list_language_tests(ilap_arena *arena, const ilap_model *model,
                              ilap_assignments *settings, ilap_tests *tests, ilap_error *error);
