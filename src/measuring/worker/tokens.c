#include "measuring/worker/tokens.h"

#include "core/base/arena.h"
#include "core/platform/clock.h"

static ilap_arena arena; /* reused by every block */
static ILAP_LIST(uint64_t) ready_ns, kept;

void ilap_note_token(void) { ILAP_PUSH(&arena, &ready_ns, ilap_now_ns()); }

void ilap_end_tokens_of_call(bool timed, uint64_t start_ns) {
    if (timed && ready_ns.count) {
        ILAP_PUSH(&arena, &kept, ready_ns.count);
        for (size_t i = 0; i < ready_ns.count; i++)
            ILAP_PUSH(&arena, &kept, ready_ns.items[i] - (i ? ready_ns.items[i - 1] : start_ns));
    }
    ready_ns.count = 0;
}

const uint64_t *ilap_take_tokens(uint64_t *count) {
    *count = kept.count;
    kept.count = 0;
    return kept.items;
}
