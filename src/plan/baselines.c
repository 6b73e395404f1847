#include "plan/baselines.h"

#include <stdint.h>
#include <string.h>

#include "core/base/text.h"

#define NONE SIZE_MAX

size_t ilap_count_disagreements(const ilap_strings *a, const ilap_strings *b) {
    size_t count = 0;
    ILAP_EACH (own, a)
        ILAP_EACH (other, b)
            count +=
                strncmp(*own, *other, strcspn(*own, "=") + 1) == 0 && !ilap_equal(*own, *other);
    return count;
}

/* Among one model's variants before `own`, and of those only the `eligible` unless that is NULL. */
static size_t nearest(const ilap_standing *all, size_t own, size_t argument, const bool *eligible) {
    size_t best = NONE, fewest = SIZE_MAX;
    for (size_t i = 0; i < own; i++) {
        if (all[i].argument != argument || !ilap_equal(all[i].test, all[own].test) ||
            (eligible && !eligible[i]))
            continue;
        size_t disagreements = ilap_count_disagreements(&all[i].point, &all[own].point);
        if (disagreements < fewest) best = i, fewest = disagreements;
    }
    return best;
}

static size_t first_sound(const ilap_standing *all, size_t own) {
    size_t first = 0;
    while (first < own && (all[first].has_failed || !ilap_equal(all[first].test, all[own].test)))
        first++;
    return first;
}

size_t *ilap_choose_baselines(ilap_arena *arena, const ilap_standing *all, size_t count) {
    size_t *baselines = ILAP_NEW(arena, size_t, count);
    bool *follows = ILAP_NEW(arena, bool, count), *is_followed = ILAP_NEW(arena, bool, count);
    /* A variant follows the nearest variant of an earlier model: of the first where that is sound.
     */
    for (size_t own = 0; own < count; own++) {
        baselines[own] = own;
        for (size_t i = 0; i < own && baselines[own] == own; i++) {
            if (all[i].argument == all[own].argument ||
                (i && all[i].argument == all[i - 1].argument))
                continue;
            size_t match = nearest(all, own, all[i].argument, NULL);
            follows[own] |= match != NONE;
            if (match == NONE || all[match].has_failed) continue;
            baselines[own] = match;
            is_followed[match] = true;
        }
    }
    /* What is left is of the first model, at a point that no other has. It goes to the nearest of
     * that model's baselines, or in a sweep of one model to the first variant. */
    for (size_t own = 0; own < count; own++) {
        if (follows[own] || is_followed[own]) continue;
        size_t match = nearest(all, own, all[own].argument, is_followed);
        baselines[own] = match != NONE ? match : first_sound(all, own);
    }
    return baselines;
}
