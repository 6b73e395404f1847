#include "measuring/worker/tokens.h"

#include "core/platform/clock.h"

/* A larger count is taken for no count, since each token gets a time. */
enum { MOST_GENERATED = 1 << 20 };

static ilap_tokens of_block; /* reused by every call */
static _Thread_local ilap_tokens *of_thread;
static ilap_counts kept_ns, kept_usage;

void ilap_note_tokens_in(ilap_tokens *tokens) { of_thread = tokens; }

static ilap_tokens *current(void) { return of_thread ? of_thread : &of_block; }

void ilap_note_token(void) { ILAP_PUSH(&current()->arena, &current()->ready_ns, ilap_now_ns()); }

void ilap_note_usage(uint64_t prompt, uint64_t generated) {
    ilap_tokens *tokens = current();
    bool is_credible = generated <= MOST_GENERATED;
    tokens->has_usage = true;
    tokens->prompt = is_credible ? prompt : 0;
    tokens->generated = is_credible ? generated : 0;
}

static void forget(ilap_tokens *tokens) {
    *tokens = (ilap_tokens){tokens->arena, {tokens->ready_ns.items, 0, tokens->ready_ns.capacity}};
}

/* A server may send several tokens in one event. The first token is at the first event and the last
 * at the last, and the others lie evenly along the events between. */
static uint64_t time_of_token(const ilap_counts *events_ns, size_t token, size_t count) {
    if (!token) return events_ns->items[0];
    size_t position = token * (events_ns->count - 1), event = position / (count - 1),
           part = position % (count - 1);
    const uint64_t *at = events_ns->items + event;
    return part ? at[0] + (at[1] - at[0]) * part / (count - 1) : at[0];
}

void ilap_move_token_times(ilap_tokens *tokens, uint64_t start_ns, ilap_arena *arena,
                           ilap_counts *times_ns) {
    size_t events = tokens->ready_ns.count, count = events;
    if (tokens->has_usage && events > 1) count = ILAP_MAX(tokens->generated, 1);
    ILAP_PUSH(arena, times_ns, count);
    for (size_t i = 0; i < count; i++) {
        uint64_t ready_ns = time_of_token(&tokens->ready_ns, i, count);
        ILAP_PUSH(arena, times_ns, ready_ns - start_ns);
        start_ns = ready_ns;
    }
    forget(tokens);
}

void ilap_end_tokens_of_call(bool timed, uint64_t start_ns) {
    if (timed && of_block.has_usage)
        ILAP_PUSH(&of_block.arena, &kept_usage, of_block.prompt + of_block.generated);
    if (timed && of_block.ready_ns.count)
        ilap_move_token_times(&of_block, start_ns, &of_block.arena, &kept_ns);
    forget(&of_block);
}

void ilap_take_tokens(ilap_counts *times_ns, ilap_counts *usage) {
    *times_ns = kept_ns;
    *usage = kept_usage;
    kept_ns.count = kept_usage.count = 0;
}
