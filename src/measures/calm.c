#include "measures/calm.h"

#include <math.h>

#include "core/stats/summary.h"
#include "measures/requests.h"
#include "measures/samples.h"

/* Other work that keeps this much of a CPU busy in the calm blocks, and this share of what it does
 * in the rest, never let up. */
#define STEADY_LOAD 0.4
#define STEADY_SHARE 0.5
/* The calm pairs' speedup must lie in the middle of all pairs: between this quantile and its
 * mirror, give or take the slack. */
#define MIDDLE_FROM 0.3
#define MIDDLE_SLACK 0.01

enum { /* Fewer would make a launch's number much noisier than the others'. */
       FEWEST_PAIRS = 3,
       /* Calm launches stand for the run if there are this many, and they are one in this many.
        * Below that the machine is busy all the time, and its calm moments are no guide. A lone
        * launch's rounds count in the same way. */
       FEWEST_UNITS = 3,
       ONE_IN = 3
};

static ilap_numbers calm_rounds(ilap_arena *arena, const ilap_numbers *all,
                                const ilap_blocks *blocks) {
    ilap_numbers calm = {0};
    if (blocks->count != all->count) return *all;
    for (size_t round = 0; round < all->count; round++)
        ILAP_PUSH(arena, &calm, blocks->items[round].disturbed_by ? NAN : all->items[round]);
    return calm;
}

/* A request's first call in one is paired with its first in the other, and so on. */
static ilap_launch_pairing pair_visits(ilap_arena *arena, const ilap_visits *theirs,
                                       const ilap_visits *own, ilap_launch_pairing values,
                                       bool only_calm) {
    ilap_launch_pairing pairs = {0};
    double *ratios = ILAP_NEW(arena, double, theirs->count);
    for (size_t i = 0, j = 0; i < theirs->count && j < own->count;) {
        const ilap_visit *a = &theirs->items[i], *b = &own->items[j];
        if (a->request == b->request)
            ratios[a->number] =
                only_calm && (a->is_disturbed || b->is_disturbed)
                    ? NAN
                    : values.variant.items[b->number] / values.baseline.items[a->number];
        i += a->request <= b->request;
        j += b->request <= a->request;
    }
    for (size_t i = 0; i < theirs->count; i++) {
        if (ratios[i] == 0) continue;
        ILAP_PUSH(arena, &pairs.baseline, 1);
        ILAP_PUSH(arena, &pairs.variant, ratios[i]);
    }
    return pairs;
}

ilap_launch_pairs ilap_pair_launch(ilap_arena *arena, ilap_marked_series baseline,
                                   ilap_marked_series variant, size_t launch) {
    if (launch >= baseline.series->count || launch >= variant.series->count)
        return (ilap_launch_pairs){0};
    const ilap_launch *theirs = &baseline.launches->items[launch],
                      *own = &variant.launches->items[launch];
    ilap_launch_pairing all = {baseline.series->items[launch], variant.series->items[launch]};
    ilap_visits their_visits = ilap_list_visits(arena, theirs, 1),
                own_visits = ilap_list_visits(arena, own, 1);
    if (own_visits.count && own_visits.count == all.variant.count &&
        their_visits.count == all.baseline.count)
        return (ilap_launch_pairs){pair_visits(arena, &their_visits, &own_visits, all, false),
                                   pair_visits(arena, &their_visits, &own_visits, all, true)};
    return (ilap_launch_pairs){all,
                               {calm_rounds(arena, &all.baseline, &theirs->blocks),
                                calm_rounds(arena, &all.variant, &own->blocks)}};
}

static size_t count_calm_rounds(const ilap_numbers *a, const ilap_numbers *b) {
    size_t count = 0;
    for (size_t round = 0; round < ILAP_MIN(a->count, b->count); round++)
        count += !isnan(a->items[round]) && !isnan(b->items[round]);
    return count;
}

/* Under steady work, a block escapes the mark only by what it does, such as using fewer threads. */
static bool load_let_up(ilap_marked_series marked) {
    double load[2] = {0}, blocks[2] = {0}; /* the calm, and the disturbed */
    ILAP_EACH (launch, marked.launches)
        ILAP_EACH (block, &launch->blocks) {
            load[block->disturbed_by != NULL] += fmax(block->other_load_cpus, 0);
            blocks[block->disturbed_by != NULL]++;
        }
    return blocks[0] == 0 || blocks[1] == 0 ||
           load[0] / blocks[0] < fmax(STEADY_LOAD, STEADY_SHARE * load[1] / blocks[1]);
}

/* Setting aside may sharpen the answer, and must not replace it. If the marks fell on a variant's
 * own slow calls, and those are most of its calls, the calm pairs lie off to one side of the rest.
 */
static bool is_in_the_middle(ilap_arena *arena, const ilap_pairing *calm,
                             const ilap_pairing *whole) {
    ilap_numbers all = {0}, units = ilap_log_speedups(arena, &calm->baseline, &calm->variant);
    for (size_t launch = 0; launch < calm->baseline.count; launch++) {
        ilap_numbers own = ilap_pair_log_ratios(arena, &whole->baseline.items[launch],
                                                &whole->variant.items[launch]);
        ilap_add_numbers(arena, &all, &own);
    }
    if (!all.count || !units.count) return false;
    ilap_sort(all.items, all.count);
    double speedup = ilap_mean(units.items, units.count);
    return speedup >= ilap_quantile_of_sorted(all.items, all.count, MIDDLE_FROM) - MIDDLE_SLACK &&
           speedup <= ilap_quantile_of_sorted(all.items, all.count, 1 - MIDDLE_FROM) + MIDDLE_SLACK;
}

ilap_pairing ilap_pair_up(ilap_arena *arena, ilap_marked_series baseline,
                          ilap_marked_series variant) {
    ilap_pairing whole = {0}, calm = {0};
    bool is_lone = ilap_shared_launches(baseline.series, variant.series) == 1;
    size_t units = 0, calm_units = 0;
    for (size_t launch = 0; launch < ILAP_MIN(baseline.series->count, variant.series->count);
         launch++) {
        ilap_launch_pairs both = ilap_pair_launch(arena, baseline, variant, launch);
        const ilap_numbers *all_theirs = &both.all.baseline, *all_own = &both.all.variant;
        ilap_numbers theirs = both.calm.baseline, own = both.calm.variant;
        ILAP_PUSH(arena, &whole.baseline, *all_theirs);
        ILAP_PUSH(arena, &whole.variant, *all_own);
        size_t all_pairs = ilap_count_pairs(all_theirs, all_own),
               pairs = ilap_count_pairs(&theirs, &own);
        if (pairs < ILAP_MIN(all_pairs, FEWEST_PAIRS)) theirs.count = own.count = 0;
        ILAP_PUSH(arena, &calm.baseline, theirs);
        ILAP_PUSH(arena, &calm.variant, own);
        calm.sets_aside |= pairs < all_pairs;
        units += is_lone ? count_calm_rounds(all_theirs, all_own) : all_pairs > 0;
        calm_units += is_lone ? count_calm_rounds(&theirs, &own) : pairs > 0 && theirs.count > 0;
    }
    bool are_enough = calm_units >= ILAP_MIN(units, FEWEST_UNITS) && ONE_IN * calm_units >= units;
    bool are_fair = calm.sets_aside && are_enough && load_let_up(baseline) &&
                    load_let_up(variant) && is_in_the_middle(arena, &calm, &whole);
    return are_fair ? calm : whole;
}
