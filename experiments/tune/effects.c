#include "experiments/tune/effects.h"

#include <math.h>

#include "core/base/text.h"
#include "measures/measure.h"

/* The search's figures are rough, so less than this is no difference. */
#define LEAST_DIFFERENCE 0.03
#define DIFFERENCE_IN_NOISES 1.5

double ilap_loss_of(const ilap_tune_record *tune, const ilap_candidate *candidate) {
    ilap_arena arena = {0};
    ilap_measure goal = {0};
    ilap_error ignored;
    ilap_find_measure(&arena, tune->goal, &goal, &ignored);
    ilap_arena_free(&arena);
    if (candidate->status < ILAP_BEATEN || !(candidate->relative > 0)) return NAN;
    return goal.direction == ILAP_MORE_IS_BETTER ? 1 / candidate->relative : candidate->relative;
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
    ILAP_PUSH(arena, &own->values, {setting->text, NAN, ILAP_UNTRIED});
    return &own->values.items[own->values.count - 1];
}

/* The value to ship, if that is about as good as any. NULL if none has a figure. */
static const ilap_effect *find_best(const ilap_tune_record *tune, const ilap_setting_effects *own) {
    const ilap_candidate *shipped = ilap_find_candidate(tune, tune->best);
    const char *value = shipped ? ilap_find_note(&shipped->settings, own->setting) : NULL;
    const ilap_effect *best = NULL;
    double least = INFINITY;
    ILAP_EACH (effect, &own->values) {
        double loss = effect->loss / (ilap_equal(effect->value, value) ? same_within(tune) : 1);
        if (loss < least) best = effect, least = loss;
    }
    return best;
}

ilap_effects ilap_list_effects(ilap_arena *arena, const ilap_tune_record *tune) {
    ilap_effects effects = {0};
    ILAP_EACH (candidate, &tune->candidates) {
        double loss = ilap_loss_of(tune, candidate);
        ILAP_EACH (setting, &candidate->settings) {
            ilap_effect *effect = effect_of(arena, &effects, setting);
            effect->loss = fmin(effect->loss, loss);
            effect->fate = ILAP_MAX(effect->fate, candidate->status);
        }
    }

    ILAP_EACH (own, &effects) {
        const ilap_effect *chosen = find_best(tune, own);
        double least = chosen ? chosen->loss : NAN;
        ILAP_EACH (effect, &own->values) {
            effect->is_best = effect == chosen;
            effect->loss /= least;
            own->worst_loss = fmax(own->worst_loss, effect->loss);
        }
    }
    return effects;
}

const char *ilap_phrase_effect(ilap_arena *arena, const ilap_tune_record *tune,
                               const ilap_effect *effect) {
    if (isnan(effect->loss)) return ilap_fate_names[effect->fate];
    if (effect->is_best) return "best";
    if (effect->loss < same_within(tune))
        return effect->loss < 1 + 2 * LEAST_DIFFERENCE ? "about the same" : "unclear";
    return effect->loss < 1.5 ? ilap_format(arena, "%.0f%% worse", 100 * (effect->loss - 1))
                              : ilap_format(arena, "%.1fx worse", effect->loss);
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
