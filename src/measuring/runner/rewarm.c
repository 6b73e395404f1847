#include "measuring/runner/rewarm.h"

#include <math.h>

#include "core/base/units.h"
#include "core/stats/settle.h"

/* The kernel may take a tick to spread the resumed threads over the cores, which would stand out in
 * the tail of a shorter call. */
#define SHORTEST_CALL_NS (9 * ILAP_MS)

void ilap_note_resumption(ilap_contender *contender, const ilap_block *block,
                          size_t untimed_calls) {
    ilap_instance *instance = &contender->instance;
    /* Two calls in a row are of different requests, and tell nothing of the stop. */
    if (contender->feed->traffic) return;
    size_t next = block->follows_stop && !untimed_calls;
    if (block->follows_stop) instance->resumed_ns = instance->opening_ns;
    if (instance->resumed_ns == 0 || next >= block->samples_ns.count) return;
    ILAP_PUSH(contender->arena, &contender->resumption_logs,
              log(instance->resumed_ns / block->samples_ns.items[next]));
    instance->resumed_ns = 0;
}

bool ilap_resumes_warm(const ilap_contender *contender) {
    return contender->call_ns >= SHORTEST_CALL_NS && contender->mode == ILAP_MODE_TIME &&
           !contender->workloads.count &&
           ilap_shows_no_penalty(contender->resumption_logs.items,
                                 contender->resumption_logs.count);
}
