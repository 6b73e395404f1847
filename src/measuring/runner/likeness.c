#include "measuring/runner/likeness.h"

#include <math.h>

#include "core/base/text.h"
#include "core/tensor/logits.h"
#include "plan/variant_settings.h"

static const char *describe(ilap_arena *arena, const ilap_tensor *tensor) {
    return ilap_format(arena, "%s%s", ilap_type_of(tensor->type)->name,
                       ilap_format_shape(arena, tensor->shape, tensor->rank));
}

static const char *explain(ilap_arena *arena, const ilap_tensor *reference,
                           const ilap_tensor *actual, const ilap_difference *difference) {
    if (difference->likeness == ILAP_INCOMPARABLE)
        return ilap_format(arena, "'%s' is %s, against %s", actual->name, describe(arena, actual),
                           describe(arena, reference));
    size_t index = difference->first_mismatch;
    return ilap_format(
        arena,
        "%zu of the %zu values of '%s' are out of tolerance; at index %zu it has %s, against %s",
        difference->mismatches, difference->count, actual->name, index,
        ilap_format_value(arena, actual, index), ilap_format_value(arena, reference, index));
}

static void add_difference(ilap_arena *arena, ilap_output_check *check,
                           const ilap_tensor *reference, const ilap_tensor *actual,
                           ilap_tolerance tolerance) {
    ilap_difference difference = ilap_compare_tensors(reference, actual, tolerance);
    bool incomparable = difference.likeness == ILAP_INCOMPARABLE;
    if (incomparable && !ilap_count_nans(reference)) difference.new_nans = ilap_count_nans(actual);
    if (difference.likeness > check->verdict) {
        check->verdict = difference.likeness;
        check->detail = explain(arena, reference, actual, &difference);
    }
    check->cosine = fmin(check->cosine, difference.cosine);
    check->max_abs = fmax(check->max_abs, difference.max_abs);
    check->relative_error = fmax(check->relative_error, difference.relative_error);
    check->new_nans += difference.new_nans;
    check->compared++;
    if (incomparable || !ilap_equal(reference->name, "logits") || !difference.count ||
        !reference->rank || ilap_type_of(reference->type)->kind != ILAP_KIND_FLOAT)
        return;
    ilap_prediction_gap gap = ilap_compare_logits(reference, actual);
    check->kl_divergence = gap.kl_divergence;
    check->top1_agreement = gap.top1_agreement;
}

static size_t count_nans(const ilap_tensors *tensors) {
    size_t nans = 0;
    ILAP_EACH (tensor, tensors) nans += ilap_count_nans(tensor);
    return nans;
}

ilap_output_check ilap_compare_outputs(ilap_arena *arena, const ilap_assignments *settings,
                                       const ilap_tensors *outputs, const char *against,
                                       const ilap_tensors *references, bool all_required) {
    ilap_tolerance tolerance = {ilap_number_of(settings, &ilap_rtol_setting, 0),
                                ilap_number_of(settings, &ilap_atol_setting, 0)};
    ilap_output_check check = {ILAP_MATCH, against, NAN, NAN, NAN, NAN, NAN};
    const ilap_tensor **counterparts = ilap_pair_tensors(arena, references, outputs);
    bool *taken = ILAP_NEW(arena, bool, outputs->count);
    ILAP_EACH (reference, references) {
        const ilap_tensor *actual = counterparts[reference - references->items];
        if (!actual) {
            ILAP_PUSH(arena, &check.unchecked, reference->name);
            continue;
        }
        taken[actual - outputs->items] = true;
        add_difference(arena, &check, reference, actual, tolerance);
    }
    for (size_t i = 0; i < outputs->count; i++)
        if (!taken[i] && references->count && ilap_count_nans(&outputs->items[i]) &&
            !count_nans(references))
            check.new_nans += ilap_count_nans(&outputs->items[i]);
    const char *missing = check.unchecked.count ? check.unchecked.items[0] : NULL;
    if (check.compared == 0 || (missing && all_required)) {
        check.verdict = ILAP_INCOMPARABLE;
        check.detail = missing ? ilap_format(arena, "it has no output '%s'", missing)
                               : "there are no outputs to compare it with";
    }
    if (check.verdict == ILAP_INCOMPARABLE)
        check.cosine = check.max_abs = check.relative_error = NAN;
    return check;
}
