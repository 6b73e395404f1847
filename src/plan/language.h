/* A language model's tests, as llama-bench makes them from -p, -n, -pg and -d. */
#pragma once

#include "model/model.h"
#include "plan/values.h"

typedef struct ilap_language_test {
    const char *name;          /* "pp512", "tg128 @ d1024" */
    size_t tokens;             /* in one call */
    ilap_assignments settings; /* one value each for n_prompt, n_gen and n_depth */
} ilap_language_test;
typedef ILAP_LIST(ilap_language_test) ilap_language_tests;

const char *ilap_name_test(ilap_arena *arena, int64_t prompt, int64_t generated, int64_t depth);

/* Takes those four settings out of `settings`. Fails for a test that the context cannot hold. */
bool ilap_list_language_tests(ilap_arena *arena, const ilap_model *model,
                              ilap_assignments *settings, ilap_language_tests *tests,
                              ilap_error *error);
