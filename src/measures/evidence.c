#include "measures/evidence.h"

#include <math.h>

#include "core/base/units.h"
#include "core/stats/summary.h"
#include "measures/requests.h"
#include "measures/samples.h"

/* The stretches that stand for launches when there is only one. */
enum { MOST_STRETCHES = 10 };

typedef struct {
    const ilap_observations *observations;
    ilap_observed kind;
    ilap_timed_requests timed;
    bool is_weighted;
} gathering;

/* The values of one block, or of one launch, with a weight each where the evidence has those. */
typedef struct {
    ilap_numbers values, weights;
} part;
typedef ILAP_LIST(part) parts;

/* What a call holds, for the kinds that divide by it; otherwise 1. */
static double amount_in(const gathering *g, const ilap_block *block, size_t call) {
    const ilap_observations *o = g->observations;
    if (g->kind < ILAP_PER_ITEM || g->kind == ILAP_CPU_TIMES) return 1;
    const ilap_numbers *own = g->kind == ILAP_PER_ITEM    ? &block->items
                              : g->kind == ILAP_PER_TOKEN ? &block->tokens
                                                          : &block->audio_ns;
    if (call < own->count) return own->items[call];
    return g->kind == ILAP_PER_ITEM    ? o->items
           : g->kind == ILAP_PER_TOKEN ? o->tokens
                                       : o->audio_ns;
}

/* What the times of a block's calls are scaled by, so that they add up to its span, or to its CPU
 * time. */
static double share_of_span(const gathering *g, const ilap_block *block) {
    const ilap_numbers *times_ns = &block->samples_ns;
    double total_ns = g->kind == ILAP_CPU_TIMES                               ? block->cpu_ns
                      : g->kind == ILAP_PER_ITEM || g->kind == ILAP_PER_TOKEN ? block->span_ns
                                                                              : 0;
    if (!(total_ns > 0) || !times_ns->count) return 1;
    return total_ns / (double)times_ns->count / ilap_mean(times_ns->items, times_ns->count);
}

static void add_call(const gathering *g, const ilap_block *block, size_t call, double share,
                     part *into) {
    ilap_arena *arena = g->observations->arena;
    double amount = amount_in(g, block, call);
    if (g->kind == ILAP_FIRST_TOKENS || g->kind == ILAP_LATER_TOKENS) {
        const ilap_numbers *tokens = &block->token_ns.items[call];
        ILAP_EACH (token_ns, tokens)
            if ((token_ns == tokens->items) == (g->kind == ILAP_FIRST_TOKENS))
                ILAP_PUSH(arena, &into->values, fmax(*token_ns, 1));
    } else if (amount > 0) {
        ILAP_PUSH(arena, &into->values, share * block->samples_ns.items[call] / amount);
    }
    /* A request counts once, however often it was timed. */
    const ilap_timed_request *timed = call < block->requests.count
                                          ? ilap_find_timed(&g->timed, block->requests.items[call])
                                          : NULL;
    while (g->is_weighted && into->weights.count < into->values.count)
        ILAP_PUSH(arena, &into->weights, amount / (timed ? timed->calls : 1));
}

/* Without requests to tell its calls apart, a block's CPU time is one value, weighted by them. */
static part read_cpu_of_block(ilap_arena *arena, const ilap_block *block, ilap_numbers *series) {
    double calls = (double)block->samples_ns.count;
    part own = {0};
    if (calls == 0) return own;
    ILAP_PUSH(arena, &own.values, block->cpu_ns / calls);
    ILAP_PUSH(arena, &own.weights, calls);
    ILAP_PUSH(arena, series, block->cpu_ns / calls);
    return own;
}

/* Adds what stands for the block to `series`. */
static part read_block(const gathering *g, const ilap_block *block, ilap_numbers *series) {
    ilap_arena *arena = g->observations->arena;
    bool is_of_tokens = g->kind == ILAP_FIRST_TOKENS || g->kind == ILAP_LATER_TOKENS,
         is_as_saved = g->kind == ILAP_CALLS && !g->is_weighted;
    part own = {is_as_saved ? block->samples_ns : (ilap_numbers){0}};
    double share = share_of_span(g, block);
    for (size_t call = 0;
         !is_as_saved && call < (is_of_tokens ? block->token_ns.count : block->samples_ns.count);
         call++) {
        size_t before = own.values.count;
        add_call(g, block, call, share, &own);
        if (g->timed.count && own.values.count > before)
            ILAP_PUSH(arena, series,
                      ilap_median_of(
                          &(ilap_numbers){own.values.items + before, own.values.count - before}));
    }
    if (!g->timed.count && own.values.count) ILAP_PUSH(arena, series, ilap_median_of(&own.values));
    return own;
}

/* 0 unless it had --streams. */
static double completions_per_s(const ilap_launch *launch) {
    double calls = 0, span_ns = 0;
    ILAP_EACH (block, &launch->blocks) {
        calls += (double)block->samples_ns.count;
        span_ns += block->span_ns;
    }
    return span_ns > 0 ? calls / span_ns * ILAP_S : 0;
}

static double value_of_launch(const ilap_observations *observations, const ilap_launch *launch,
                              ilap_observed kind) {
    bool is_first = launch == observations->launches->items;
    switch (kind) {
    case ILAP_LOADS: return launch->load_ns;
    case ILAP_FIRST_CALLS: return launch->first_call_ns;
    case ILAP_PEAK_MEMORY: return launch->peak_rss_bytes;
    case ILAP_GPU_MEMORY: return launch->gpu_memory_bytes;
    case ILAP_COLD_LOADS: return is_first ? observations->cold_load_ns : 0;
    case ILAP_COLD_FIRST_CALLS: return is_first ? observations->cold_first_call_ns : 0;
    case ILAP_COMPLETIONS: return completions_per_s(launch);
    default: return 0;
    }
}

static bool is_of_windows(ilap_observed kind) {
    return kind >= ILAP_DEVICE_TIMES && kind <= ILAP_IDLE_POWER;
}

/* What a window's total is shared among. Windows are weighted by it: one that met large requests
 * has few calls. */
static double amount_in_window(const gathering *g, const ilap_sensor_window *window) {
    const ilap_observations *o = g->observations;
    switch (g->kind) {
    case ILAP_ITEM_ENERGY: return window->items > 0 ? window->items : o->items * window->calls;
    case ILAP_TOKEN_ENERGY: return window->tokens > 0 ? window->tokens : o->tokens * window->calls;
    case ILAP_POWER: return window->calls_ns / ILAP_S;
    case ILAP_IDLE_POWER: return 1;
    default: return window->calls;
    }
}

/* NaN if the window is another sensor's. */
static double total_of_window(const ilap_sensor_window *window, ilap_observed kind) {
    return kind == ILAP_DEVICE_TIMES ? window->device_ns
           : kind == ILAP_COPY_TIMES ? window->copy_ns
           : kind == ILAP_IDLE_POWER ? window->idle_watts
                                     : window->joules;
}

static parts read_windows(const gathering *g, const ilap_launch *launch, ilap_numbers *series) {
    ilap_arena *arena = g->observations->arena;
    parts windows = {0};
    ILAP_EACH (window, &launch->sensor_windows) {
        part own = {0};
        double amount = amount_in_window(g, window),
               value = total_of_window(window, g->kind) / amount;
        if (!isfinite(value)) continue;
        ILAP_PUSH(arena, &own.values, value);
        ILAP_PUSH(arena, &own.weights, amount);
        ILAP_PUSH(arena, series, value);
        ILAP_PUSH(arena, &windows, own);
    }
    return windows;
}

/* One part for each block or window; or one, of one value, for what is observed once in a launch.
 */
static parts read_launch(const gathering *g, const ilap_launch *launch, ilap_numbers *series) {
    ilap_arena *arena = g->observations->arena;
    parts blocks = {0};
    if (is_of_windows(g->kind)) return read_windows(g, launch, series);
    if (g->kind >= ILAP_LOADS) {
        if (!(value_of_launch(g->observations, launch, g->kind) > 0)) return blocks;
        ILAP_PUSH(arena, series, value_of_launch(g->observations, launch, g->kind));
        ILAP_PUSH(arena, &blocks, {*series});
        return blocks;
    }
    ILAP_EACH (block, &launch->blocks) {
        if (g->kind == ILAP_CPU_TIMES && !(block->cpu_ns > 0)) continue;
        part own = g->kind == ILAP_CPU_TIMES && !g->timed.count
                       ? read_cpu_of_block(arena, block, series)
                       : read_block(g, block, series);
        if (own.values.count) ILAP_PUSH(arena, &blocks, own);
    }
    return blocks;
}

static void add_group(ilap_arena *arena, const parts *blocks, size_t first, size_t end,
                      ilap_series *groups, ilap_series *weights) {
    size_t total = 0;
    for (size_t i = first; i < end; i++) total += blocks->items[i].values.count;
    part joined = {{ILAP_NEW(arena, double, total + 1), 0, total + 1}};
    for (size_t i = first; i < end; i++) {
        ilap_add_numbers(arena, &joined.values, &blocks->items[i].values);
        ilap_add_numbers(arena, &joined.weights, &blocks->items[i].weights);
    }
    ILAP_PUSH(arena, groups, joined.values);
    ILAP_PUSH(arena, weights, joined.weights);
}

static bool has_amounts(const ilap_launches *launches) {
    ILAP_EACH (launch, launches)
        ILAP_EACH (block, &launch->blocks)
            if (block->audio_ns.count) return true;
    return false;
}

static ilap_evidence gather(const ilap_observations *observations, ilap_observed kind) {
    ilap_arena *arena = observations->arena;
    gathering g = {observations, kind};
    if (kind < ILAP_LOADS) g.timed = ilap_tally_requests(arena, observations->launches);
    g.is_weighted = g.timed.count || is_of_windows(kind) || kind == ILAP_CPU_TIMES ||
                    (kind == ILAP_PER_AUDIO && has_amounts(observations->launches));
    ilap_evidence evidence = {.source = observations->launches,
                              .tokens = observations->tokens,
                              .has_requests = g.timed.count,
                              .is_per_token = kind == ILAP_PER_TOKEN};
    ilap_series groups = {0}, weights = {0};
    parts latest = {0};
    ILAP_EACH (launch, observations->launches) {
        ilap_numbers series = {0};
        parts blocks = read_launch(&g, launch, &series);
        ILAP_PUSH(arena, &evidence.series, series);
        add_group(arena, &blocks, 0, blocks.count, &groups, &weights);
        evidence.launches += blocks.count > 0;
        if (blocks.count) latest = blocks;
    }
    if (evidence.launches == 1) {
        size_t count = ILAP_MIN(latest.count, MOST_STRETCHES);
        groups.count = weights.count = 0;
        for (size_t i = 0; i < count; i++)
            add_group(arena, &latest, latest.count * i / count, latest.count * (i + 1) / count,
                      &groups, &weights);
    }
    evidence.pool = g.is_weighted ? ilap_make_weighted_pool(arena, groups, weights)
                                  : ilap_make_pool(arena, groups);
    return evidence;
}

static bool has_streams(const ilap_launches *launches) {
    return launches->count && completions_per_s(launches->items) > 0;
}

const ilap_evidence *ilap_evidence_of(ilap_observations *observations, ilap_observed kind) {
    /* With one prompt and one caller, a rate of tokens goes by the median call. */
    if (kind == ILAP_PER_TOKEN && !ilap_has_requests(observations->launches) &&
        !has_streams(observations->launches))
        kind = ILAP_CALLS;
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
