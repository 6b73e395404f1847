/* The times at which a call's tokens were ready. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/base/arena.h"

typedef ILAP_LIST(uint64_t) ilap_counts;

/* What the adapter has said of one call. Zero is an empty one, and its owner frees the arena. */
typedef struct ilap_tokens {
    ilap_arena arena;
    ilap_counts ready_ns;
    bool has_usage;
    uint64_t prompt, generated;
} ilap_tokens;

/* The host's `token` and `usage` functions. */
void ilap_note_token(void);
void ilap_note_usage(uint64_t prompt, uint64_t generated);

/* Has those two write here, on this thread. With NULL, they are about the main thread's timed call.
 */
void ilap_note_tokens_in(ilap_tokens *tokens);

/* Adds a count, the time to the first token, and those between the others. Empties `tokens`. */
void ilap_move_token_times(ilap_tokens *tokens, uint64_t start_ns, ilap_arena *arena,
                           ilap_counts *times_ns);

/* After each call of a block: keeps its tokens if it was timed, and else forgets them. */
void ilap_end_tokens_of_call(bool timed, uint64_t start_ns);

/* The fields of ILAP_MSG_TOKENS and ILAP_MSG_USAGE, for the calls kept since the last time. They
 * stay valid until the next call. */
void ilap_take_tokens(ilap_counts *times_ns, ilap_counts *usage);
