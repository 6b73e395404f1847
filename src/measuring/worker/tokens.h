/* The times at which a call's tokens were ready. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The host's `token` function. */
void ilap_note_token(void);

/* After each call: keeps its tokens if it was timed, and else forgets them. */
void ilap_end_tokens_of_call(bool timed, uint64_t start_ns);

/* The ILAP_MSG_TOKENS fields for the calls kept since the last time; no numbers if none had tokens.
 * They stay valid until the next call. */
const uint64_t *ilap_take_tokens(uint64_t *count);
