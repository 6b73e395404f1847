/* The tokens of one test of a language model. Every engine draws the same ones, so that their
 * outputs can be compared. */
#pragma once

#include "kit.h"

/* The positions whose logits are checked: enough for the share that agree to mean something. */
enum { CHECKED_TOKENS = 32 };

typedef struct token_test {
    /* Tokens already in the cache, read at once, and read singly. */
    size_t depth, prompt, generated;
    size_t vocabulary;
    int32_t *tokens;      /* those of a call, from the depth's first. The caller frees them */
    const int32_t *drawn; /* those that follow a request's prompt */
} token_test;

/* From the settings, with no tokens yet. */
token_test plan_token_test(void);
void draw_tokens(token_test *test, size_t vocabulary);
/* Puts a request in place of the drawn prompt. It is no longer than that. */
bool take_prompt(token_test *test, const ilap_tensor *ids);
size_t count_checked_tokens(const token_test *test);
