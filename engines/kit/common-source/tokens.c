#include "tokens.h"

#include <stdlib.h>
#include <string.h>

token_test plan_token_test(void) {
    const char *prompt = *setting("longest_prompt") ? "longest_prompt" : "n_prompt";
    return (token_test){.depth = (size_t)setting_number("n_depth"),
                        .prompt = (size_t)setting_number(prompt),
                        .generated = (size_t)setting_number("n_gen")};
}

void draw_tokens(token_test *test, size_t vocabulary) {
    size_t after_prompt = test->generated + CHECKED_TOKENS,
           in_call = test->depth + test->prompt + after_prompt;
    uint64_t state = strtoull(setting("seed"), NULL, 10);
    test->vocabulary = vocabulary;
    test->tokens = allocate(in_call + after_prompt, sizeof *test->tokens);
    test->drawn = test->tokens + in_call;
    for (size_t i = 0; i < in_call + after_prompt; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        test->tokens[i] = (int32_t)((state >> 32) % vocabulary);
    }
}

/* The generated tokens that follow a prompt are the drawn ones, whatever came before. */
bool take_prompt(token_test *test, const ilap_tensor *ids) {
    const int32_t *tokens = ids->data;
    test->prompt = (size_t)ids->shape[0];
    if (!test->prompt) return fail(NULL, "the prompt has no tokens");
    for (size_t i = 0; i < test->prompt; i++) {
        if (tokens[i] < 0 || (size_t)tokens[i] >= test->vocabulary)
            return fail("The tokenizer may be another model's.",
                        "the prompt has the token %d, and the model has 0 to %zu", tokens[i],
                        test->vocabulary - 1);
        test->tokens[test->depth + i] = tokens[i];
    }
    memcpy(test->tokens + test->depth + test->prompt, test->drawn,
           (test->generated + CHECKED_TOKENS) * sizeof *tokens);
    return true;
}

size_t count_checked_tokens(const token_test *test) {
    enum { FOR_ONE_TOKEN = 8 };
    size_t timed = test->prompt + test->generated;
    if (test->generated == 1 && !test->prompt) return FOR_ONE_TOKEN;
    return timed < CHECKED_TOKENS ? timed : CHECKED_TOKENS;
}
