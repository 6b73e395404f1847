#include "measuring/runner/likeness.h"

#include <math.h>

#include "core/base/text.h"
#include "core/stats/summary.h"
#include "core/tensor/logits.h"
#include "measuring/runner/alignment.h"
#include "plan/variant_settings.h"

/* Two engines, or two devices of one, add in different orders, which moves every value by a share
 * of the typical one, and so moves those near 0 by far more than --rtol of themselves. Half
 * precision moves them ten times this. */
#define ROUNDING_BETWEEN_ENGINES 1e-4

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

static bool is_all_zero(const ilap_tensor *tensor) {
    if (tensor->type == ILAP_STRING) return false;
    for (size_t i = 0, count = ilap_value_count(tensor); i < count; i++)
        if (ilap_get_value(tensor, i).real != 0) return false;
    return true;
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
    check->is_blank = (check->is_blank || check->compared == 0) && is_all_zero(reference);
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

/* A median, since a mask may hold huge values, and padding zeros. */
static double typical_size(const ilap_tensor *tensor) {
    enum { MOST_LOOKED_AT = 1001 };
    double sizes[MOST_LOOKED_AT];
    size_t values = ilap_value_count(tensor), count = 0;
    for (size_t i = 0; i < ILAP_MIN(values, MOST_LOOKED_AT); i++) {
        double size =
            fabs(ilap_get_value(tensor, values <= MOST_LOOKED_AT ? i : i * values / MOST_LOOKED_AT)
                     .real);
        if (size > 0 && isfinite(size)) sizes[count++] = size;
    }
    return count ? ilap_median(sizes, count) : 0;
}

/* `rounding` is the share of a tensor's typical value that counts as no difference. */
static ilap_output_check compare(ilap_arena *arena, const ilap_assignments *settings,
                                 double rounding, const ilap_tensors *outputs, const char *against,
                                 const ilap_tensors *references, bool all_required) {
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
        ilap_tolerance tolerance = {ilap_number_of(settings, &ilap_rtol_setting, 0),
                                    ilap_number_of(settings, &ilap_atol_setting, 0)};
        if (rounding > 0 && ilap_type_of(reference->type)->kind == ILAP_KIND_FLOAT)
            tolerance.absolute = fmax(tolerance.absolute, rounding * typical_size(reference));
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

ilap_output_check ilap_compare_outputs(ilap_arena *arena, const ilap_assignments *settings,
                                       const ilap_tensors *outputs, const char *against,
                                       const ilap_tensors *references) {
    return compare(arena, settings, 0, outputs, against, references, true);
}

ilap_output_check ilap_compare_with_expected(ilap_arena *arena, const ilap_variant *variant,
                                             const ilap_tensors *outputs, const char *path,
                                             const ilap_tensors *expected) {
    ilap_alignment aligned =
        ilap_align_outputs(arena, &variant->model->signature, outputs, NULL, expected, false);
    return compare(arena, &variant->settings, 0, &aligned.outputs, path, &aligned.references, true);
}

ilap_output_check ilap_compare_variants(ilap_arena *arena, const ilap_variant *variant,
                                        const ilap_tensors *outputs, const ilap_variant *baseline,
                                        const ilap_tensors *references) {
    ilap_alignment aligned =
        ilap_align_outputs(arena, &variant->model->signature, outputs, &baseline->model->signature,
                           references, variant->model->format != baseline->model->format);
    unsigned traits = variant->traits | baseline->traits;
    bool allows_rounding =
        (traits & (ILAP_TAKES_OPTIONS | ILAP_IS_REMOTE)) &&
        ilap_lookup(&variant->settings, &ilap_atol_setting)->source == ILAP_FROM_DEFAULT;
    ilap_output_check check =
        compare(arena, &variant->settings, allows_rounding ? ROUNDING_BETWEEN_ENGINES : 0,
                &aligned.outputs, baseline->name, &aligned.references, false);
    check.matched = aligned.matched;
    return check;
}
