#include "measures/evidence.h"

#include <math.h>

#include "measures/samples.h"

/* The stretches that stand for launches when there is only one. */
enum { MOST_STRETCHES = 10 };

static ilap_numbers values_of_block(ilap_arena *arena, const ilap_block *block,
                                    ilap_observed kind) {
    ilap_numbers values = {0};
    if (kind == ILAP_CALLS) return block->samples_ns;
    ILAP_EACH (call, &block->token_ns)
        ILAP_EACH (token_ns, call)
            if ((token_ns == call->items) == (kind == ILAP_FIRST_TOKENS))
                ILAP_PUSH(arena, &values, fmax(*token_ns, 1));
    return values;
}

static double value_of_launch(const ilap_observations *observations, const ilap_launch *launch,
                              ilap_observed kind) {
    bool is_first = launch == observations->launches->items;
    switch (kind) {
    case ILAP_LOADS: return launch->load_ns;
    case ILAP_FIRST_CALLS: return launch->first_call_ns;
    case ILAP_PEAK_MEMORY: return launch->peak_rss_bytes;
    case ILAP_COLD_LOADS: return is_first ? observations->cold_load_ns : 0;
    default: return is_first ? observations->cold_first_call_ns : 0;
    }
}

/* One list of values for each block; or one, of one value, for what is observed once in a launch.
 */
static ilap_series blocks_of_launch(const ilap_observations *observations,
                                    const ilap_launch *launch, ilap_observed kind) {
    ilap_arena *arena = observations->arena;
    ilap_series blocks = {0};
    if (kind > ILAP_LATER_TOKENS) {
        ilap_numbers one = {0};
        ILAP_PUSH(arena, &one, value_of_launch(observations, launch, kind));
        if (one.items[0] > 0) ILAP_PUSH(arena, &blocks, one);
        return blocks;
    }
    ILAP_EACH (block, &launch->blocks) {
        ilap_numbers values = values_of_block(arena, block, kind);
        if (values.count) ILAP_PUSH(arena, &blocks, values);
    }
    return blocks;
}

static ilap_numbers join(ilap_arena *arena, const ilap_series *blocks, size_t first, size_t end) {
    size_t total = 0;
    for (size_t i = first; i < end; i++) total += blocks->items[i].count;
    ilap_numbers joined = {ILAP_NEW(arena, double, total + 1), 0, total + 1};
    for (size_t i = first; i < end; i++) ilap_add_numbers(arena, &joined, &blocks->items[i]);
    return joined;
}

static ilap_evidence gather(const ilap_observations *observations, ilap_observed kind) {
    ilap_arena *arena = observations->arena;
    ilap_evidence evidence = {.source = observations->launches, .tokens = observations->tokens};
    ilap_series groups = {0}, latest = {0};
    ILAP_EACH (launch, observations->launches) {
        ilap_series blocks = blocks_of_launch(observations, launch, kind);
        ilap_numbers medians = {0};
        ILAP_EACH (block, &blocks) ILAP_PUSH(arena, &medians, ilap_median_of(block));
        ILAP_PUSH(arena, &evidence.series, medians);
        ILAP_PUSH(arena, &groups, join(arena, &blocks, 0, blocks.count));
        evidence.launches += blocks.count > 0;
        if (blocks.count) latest = blocks;
    }
    if (evidence.launches == 1) {
        size_t count = ILAP_MIN(latest.count, MOST_STRETCHES);
        groups.count = 0;
        for (size_t i = 0; i < count; i++)
            ILAP_PUSH(
                arena, &groups,
                join(arena, &latest, latest.count * i / count, latest.count * (i + 1) / count));
    }
    evidence.pool = ilap_make_pool(arena, groups);
    return evidence;
}

const ilap_evidence *ilap_evidence_of(ilap_observations *observations, ilap_observed kind) {
    if (!observations->gathered[kind]) {
        ilap_evidence *evidence = ILAP_NEW(observations->arena, ilap_evidence, 1);
        *evidence = gather(observations, kind);
        observations->gathered[kind] = evidence;
    }
    return observations->gathered[kind];
}

ilap_pairing ilap_pair_evidence(ilap_arena *arena, const ilap_evidence *baseline,
                                const ilap_evidence *own) {
    return ilap_pair_up(arena, (ilap_marked_series){&baseline->series, baseline->source},
                        (ilap_marked_series){&own->series, own->source});
}
