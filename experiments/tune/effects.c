#include "experiments/tune/effects.h"

#include <math.h>

#include "core/base/text.h"
#include "experiments/tune/space.h"
#include "measures/measure.h"

/* The search's figures are rough, so less than this is no difference. */
#define LEAST_DIFFERENCE 0.03
#define DIFFERENCE_IN_NOISES 1.5

double ilap_distance_of(const ilap_tune_record *tune, const ilap_candidate *candidate) {
    ilap_arena arena = {0};
    ilap_measure goal = {0};
    ilap_error ignored;
    ilap_find_measure(&arena, tune->goal, &goal, &ignored);
    ilap_arena_free(&arena);
    if (!(candidate->relative > 0)) return NAN;
    return goal.direction == ILAP_MORE_IS_BETTER ? 1 / candidate->relative : candidate->relative;
}

double ilap_loss_of(const ilap_tune_record *tune, const ilap_candidate *candidate) {
    return candidate->status < ILAP_BEATEN ? NAN : ilap_distance_of(tune, candidate);
}

static double same_within(const ilap_tune_record *tune) {
    return 1 + fmax(LEAST_DIFFERENCE, DIFFERENCE_IN_NOISES * tune->noise);
}

static ilap_effect *effect_of(ilap_arena *arena, ilap_effects *effects, const ilap_note *setting) {
    size_t i = 0;
    while (i < effects->count && !ilap_equal(effects->items[i].setting, setting->name)) i++;
    if (i == effects->count) ILAP_PUSH(arena, effects, {setting->name});
    ilap_setting_effects *own = &effects->items[i];
    ILAP_EACH (effect, &own->values)
        if (ilap_equal(effect->value, setting->text)) return effect;
    ILAP_PUSH(arena, &own->values, {setting->text, NAN, ILAP_UNTRIED, .nearest = SIZE_MAX});
    return &own->values.items[own->values.count - 1];
}

/* The one to ship, or else the search's leader; NULL if none is within the limits. */
static const ilap_candidate *find_centre(const ilap_tune_record *tune) {
    const ilap_candidate *centre = ilap_find_candidate(tune, tune->best);
    if (centre && !isnan(ilap_loss_of(tune, centre))) return centre;
    ILAP_EACH (candidate, &tune->candidates)
        if (ilap_loss_of(tune, candidate) == 1) return candidate;
    return NULL;
}

/* The centre's value, unless its engine lacks the setting. NULL if none has a figure. */
static const ilap_effect *find_best(const ilap_candidate *centre, const ilap_setting_effects *own) {
    const char *value = centre ? ilap_find_note(&centre->settings, own->setting) : NULL;
    const ilap_effect *best = NULL;
    ILAP_EACH (effect, &own->values) {
        if (ilap_equal(effect->value, value)) return effect;
        if (effect->loss < (best ? best->loss : INFINITY)) best = effect;
    }
    return best;
}

/* A setting that the centre lacks counts as changed unless it is left as it is. */
static size_t count_differences(const ilap_candidate *own, const ilap_candidate *centre) {
    size_t count = 0;
    ILAP_EACH (setting, &own->settings) {
        const char *theirs = centre ? ilap_find_note(&centre->settings, setting->name) : NULL;
        count += !ilap_equal(setting->text, theirs ? theirs : ILAP_UNSET);
    }
    return count;
}

ilap_effects ilap_list_effects(ilap_arena *arena, const ilap_tune_record *tune) {
    const ilap_candidate *centre = find_centre(tune);
    ilap_effects effects = {0};
    ILAP_EACH (candidate, &tune->candidates) {
        size_t differences = count_differences(candidate, centre);
        double loss = ilap_loss_of(tune, candidate);
        ILAP_EACH (setting, &candidate->settings) {
            ilap_effect *effect = effect_of(arena, &effects, setting);
            effect->loss = fmin(effect->loss, loss);
            effect->fate = ILAP_MAX(effect->fate, candidate->status);
            if (differences < effect->nearest) effect->is_confounded = true;
            effect->nearest = ILAP_MIN(effect->nearest, differences);
            if (differences == effect->nearest && candidate->status != ILAP_UNTRIED)
                effect->is_confounded = false;
        }
    }

    ILAP_EACH (own, &effects) {
        const ilap_effect *chosen = find_best(centre, own);
        double least = chosen ? chosen->loss : NAN;
        ILAP_EACH (effect, &own->values) {
            effect->is_best = effect == chosen;
            effect->loss = effect->is_confounded && !effect->is_best ? NAN : effect->loss / least;
            own->worst_loss = fmax(own->worst_loss, effect->loss);
        }
    }
    return effects;
}

const char *ilap_phrase_effect(ilap_arena *arena, const ilap_tune_record *tune,
                               const ilap_effect *effect) {
    if (isnan(effect->loss))
        return effect->fate < ILAP_BEATEN ? ilap_fate_names[effect->fate] : "too little tried";
    if (effect->is_best) return "best";
    if (effect->loss < 1 / same_within(tune)) return "not confirmed";
    if (effect->loss < same_within(tune))
        return fabs(effect->loss - 1) < 2 * LEAST_DIFFERENCE ? "about the same" : "unclear";
    return effect->loss < 1.5 ? ilap_format(arena, "%.0f%% worse", 100 * (effect->loss - 1))
                              : ilap_format(arena, "%.*fx worse", effect->loss < 10, effect->loss);
}

bool ilap_is_on_front(const ilap_tune_record *tune, const ilap_candidate *own) {
    double same = same_within(tune);
    if (!(own->median_ns > 0)) return false;
    ILAP_EACH (other, &tune->candidates) {
        double gains[] = {own->median_ns / other->median_ns,
                          other->items_per_second / own->items_per_second,
                          own->memory_bytes / other->memory_bytes},
               least = INFINITY, most = 0;
        if (!(other->median_ns > 0)) continue;
        for (size_t i = 0; i < ILAP_COUNT(gains); i++)
            least = fmin(least, gains[i]), most = fmax(most, gains[i]);
        if (most > same && least > 1 / (1 + LEAST_DIFFERENCE)) return false;
    }
    return true;
}
