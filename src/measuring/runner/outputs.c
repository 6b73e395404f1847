#include "measuring/runner/outputs.h"

#include <math.h>

#include "core/base/text.h"
#include "core/tensor/logits.h"
#include "plan/variant_settings.h"

const ilap_contender *ilap_baseline_of(const ilap_runner *runner, const ilap_contender *contender) {
    ILAP_EACH (first, &runner->contenders)
        if (!first->record->error &&
            ilap_equal(first->feed->variant->test, contender->feed->variant->test))
            return first;
    return contender;
}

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

/* The worst of all outputs. `all_required` makes a reference with no counterpart count. */
static ilap_output_check compare(const ilap_contender *contender, const char *against,
                                 const ilap_tensors *references, bool all_required) {
    const ilap_assignments *settings = &contender->feed->variant->settings;
    const ilap_tensors *outputs = &contender->record->outputs;
    ilap_tolerance tolerance = {ilap_number_of(settings, &ilap_rtol_setting, 0),
                                ilap_number_of(settings, &ilap_atol_setting, 0)};
    ilap_output_check check = {ILAP_MATCH, against, NAN, NAN, NAN, NAN, NAN};
    const ilap_tensor **counterparts = ilap_pair_tensors(contender->arena, references, outputs);
    bool *taken = ILAP_NEW(contender->arena, bool, outputs->count);
    ILAP_EACH (reference, references) {
        const ilap_tensor *actual = counterparts[reference - references->items];
        if (!actual) {
            ILAP_PUSH(contender->arena, &check.unchecked, reference->name);
            continue;
        }
        taken[actual - outputs->items] = true;
        add_difference(contender->arena, &check, reference, actual, tolerance);
    }
    for (size_t i = 0; i < outputs->count; i++)
        if (!taken[i] && references->count && ilap_count_nans(&outputs->items[i]) &&
            !count_nans(references))
            check.new_nans += ilap_count_nans(&outputs->items[i]);
    const char *missing = check.unchecked.count ? check.unchecked.items[0] : NULL;
    if (check.compared == 0 || (missing && all_required)) {
        check.verdict = ILAP_INCOMPARABLE;
        check.detail = missing ? ilap_format(contender->arena, "it has no output '%s'", missing)
                               : "there are no outputs to compare it with";
    }
    if (check.verdict == ILAP_INCOMPARABLE)
        check.cosine = check.max_abs = check.relative_error = NAN;
    return check;
}

static void fail(ilap_contender *contender, const char *error, const char *hint) {
    contender->record->error = error;
    contender->record->hint = hint;
}

static void check_expectation(ilap_contender *contender) {
    ilap_output_check *check = &contender->record->against_expected;
    const char *path = ilap_text_of(&contender->feed->variant->settings, &ilap_expect_setting);
    if (!path || check->against) return;
    *check = compare(contender, path, &contender->feed->expected, true);
    if (check->verdict == ILAP_MATCH) return;
    bool generated = false;
    ILAP_EACH (input, &contender->feed->inputs) generated |= !input->given.kind;
    fail(contender,
         ilap_format(contender->arena, "its output is not the one expected: %s", check->detail),
         generated ? "Some inputs were generated. Give the ones that go with the expected outputs, "
                     "with --inputs."
         : check->verdict == ILAP_CLOSE ? "It is close; --rtol and --atol set the tolerance."
                                        : NULL);
}

static void check_baseline(ilap_contender *contender, const ilap_contender *baseline,
                           bool is_substitute) {
    ilap_arena *arena = contender->arena;
    ilap_output_check *check = &contender->record->against_baseline;
    const char *name = baseline->feed->variant->name;
    const ilap_tensors *references = &baseline->record->outputs;
    const ilap_assignment *least =
        ilap_lookup(&contender->feed->variant->settings, &ilap_min_cosine_setting);
    if (ilap_equal(check->against, name) ||
        (!references->count && !contender->record->outputs.count && !least))
        return;
    *check = compare(contender, name, references, false);
    if (least && is_substitute) {
        ILAP_PUSH(arena, &contender->record->facts,
                  {ILAP_FACT_WARNING, "unchecked_output",
                   "--min-cosine was not applied, since the first variant failed."});
        least = NULL;
    }

    if (check->new_nans)
        fail(contender,
             ilap_format(arena, "its output has %zu NaN%s where that of %s has none",
                         check->new_nans, ilap_plural(check->new_nans), name),
             NULL);
    else if (least && check->unchecked.count)
        fail(contender,
             ilap_format(
                 arena,
                 "it has nothing to compare with the output '%s' of %s, which --min-cosine needs",
                 check->unchecked.items[0], name),
             NULL);
    else if (least && check->verdict != ILAP_MATCH &&
             (isnan(check->cosine) || isinf(check->max_abs)))
        fail(contender,
             ilap_format(arena,
                         "its output has no cosine to that of %s, which --min-cosine needs: %s",
                         name, check->detail),
             NULL);
    else if (least && check->cosine < least->number)
        fail(contender,
             ilap_format(arena, "its output has cosine %.6g to that of %s, below --min-cosine %s",
                         check->cosine, name, least->text),
             NULL);
}

static const ilap_contender *first_of_test(const ilap_runner *runner,
                                           const ilap_contender *contender) {
    const ilap_contender *first = runner->contenders.items;
    while (!ilap_equal(first->feed->variant->test, contender->feed->variant->test)) first++;
    return first;
}

void ilap_check_outputs(ilap_runner *runner) {
    ILAP_EACH (contender, &runner->contenders)
        if (!contender->record->error && contender->has_outputs) check_expectation(contender);
    ILAP_EACH (contender, &runner->contenders) {
        const ilap_contender *baseline = ilap_baseline_of(runner, contender);
        if (contender->record->error || !contender->has_outputs) continue;
        if (baseline == contender)
            contender->record->against_baseline = (ilap_output_check){0};
        else if (baseline->has_outputs)
            check_baseline(contender, baseline, baseline != first_of_test(runner, contender));
    }
}
