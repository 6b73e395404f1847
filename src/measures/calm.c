#include "measures/calm.h"

#include <math.h>

enum {
    /* Fewer would make a launch's number much noisier than the others'. */
    FEWEST_PAIRS = 3,
    /* Calm launches stand for the run if there are this many, and they are one in this many. Below
     * that the machine is busy all the time, and its calm moments are no guide. A lone launch's
     * rounds count in the same way. */
    FEWEST_UNITS = 3,
    ONE_IN = 3
};

ilap_numbers ilap_calm_rounds(ilap_arena *arena, ilap_marked_series marked, size_t launch) {
    ilap_numbers calm = {0};
    if (launch >= marked.series->count) return calm;
    const ilap_numbers *all = &marked.series->items[launch];
    const ilap_blocks *blocks = &marked.launches->items[launch].blocks;
    if (blocks->count != all->count) return *all;
    for (size_t round = 0; round < all->count; round++)
        ILAP_PUSH(arena, &calm, blocks->items[round].disturbed ? NAN : all->items[round]);
    return calm;
}

static size_t count_calm_rounds(const ilap_numbers *a, const ilap_numbers *b) {
    size_t count = 0;
    for (size_t round = 0; round < ILAP_MIN(a->count, b->count); round++)
        count += !isnan(a->items[round]) && !isnan(b->items[round]);
    return count;
}

ilap_pairing ilap_pair_up(ilap_arena *arena, ilap_marked_series baseline,
                          ilap_marked_series variant) {
    ilap_pairing whole = {*baseline.series, *variant.series}, calm = {0};
    bool is_lone = ilap_shared_launches(baseline.series, variant.series) == 1;
    size_t units = 0, calm_units = 0;
    for (size_t launch = 0; launch < ILAP_MIN(whole.baseline.count, whole.variant.count);
         launch++) {
        const ilap_numbers *all_theirs = &whole.baseline.items[launch],
                           *all_own = &whole.variant.items[launch];
        ilap_numbers theirs = ilap_calm_rounds(arena, baseline, launch),
                     own = ilap_calm_rounds(arena, variant, launch);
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
    return are_enough ? calm : whole;
}
