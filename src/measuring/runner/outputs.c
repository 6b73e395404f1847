#include "measuring/runner/outputs.h"

#include <math.h>

#include "core/base/text.h"
#include "measuring/runner/likeness.h"
#include "measuring/runner/survey.h"
#include "plan/variant_settings.h"

static ilap_output_check compare(const ilap_contender *contender, const ilap_tensors *outputs,
                                 const ilap_contender *baseline) {
    return ilap_compare_variants(contender->arena, contender->feed->variant, outputs,
                                 baseline->feed->variant, &baseline->record->outputs);
}

static void fail(ilap_contender *contender, const char *error, const char *hint) {
    contender->record->error = error;
    contender->record->hint = hint;
}

static void check_expectation(ilap_contender *contender) {
    ilap_output_check *check = &contender->record->against_expected;
    const char *path = ilap_text_of(&contender->feed->variant->settings, &ilap_expect_setting);
    if (!path || check->against) return;
    *check =
        ilap_compare_with_expected(contender->arena, contender->feed->variant,
                                   &contender->record->outputs, path, &contender->feed->expected);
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

/* A variant that drifts further than its baseline is judged by its worst call. Where both drift
 * alike, only their first calls stand for the same thing. */
static ilap_output_check compare_with_baseline(const ilap_contender *contender,
                                               const ilap_contender *baseline) {
    const ilap_variant_record *own = contender->record, *theirs = baseline->record;
    ilap_output_check check = compare(contender, &own->outputs, baseline);
    if (own->drift.against &&
        (!theirs->drift.against || own->drift.verdict > theirs->drift.verdict)) {
        ilap_output_check later = compare(contender, &own->drifted, baseline);
        if (later.verdict > check.verdict || later.cosine < check.cosine) check = later;
    }
    ilap_compare_surveys(contender, baseline, &check);
    bool has_unread = own->has_unread_outputs || theirs->has_unread_outputs;
    if (has_unread && (check.verdict == ILAP_MATCH || !theirs->outputs.count)) {
        check.verdict = ILAP_UNCHECKED;
        check.detail = NULL;
    }
    return check;
}

static void check_baseline(ilap_contender *contender, const ilap_contender *baseline,
                           bool is_substitute) {
    ilap_arena *arena = contender->arena;
    ilap_output_check *check = &contender->record->against_baseline;
    const char *name = baseline->feed->variant->name;
    const ilap_assignment *least =
        ilap_lookup(&contender->feed->variant->settings, &ilap_min_cosine_setting);
    ilap_variant_record *record = contender->record;
    size_t drifts = record->drifts_seen + baseline->record->drifts_seen;
    bool has_any = baseline->record->outputs.count || record->outputs.count ||
                   baseline->record->has_unread_outputs || record->has_unread_outputs;
    if ((ilap_equal(check->against, name) && drifts == record->drifts_checked) ||
        (!has_any && !least))
        return;
    record->drifts_checked = drifts;
    *check = compare_with_baseline(contender, baseline);
    if (least && is_substitute) {
        ILAP_PUSH(arena, &contender->record->facts,
                  {ILAP_FACT_WARNING, "unchecked_output",
                   "--min-cosine was not applied, since the first variant failed."});
        least = NULL;
    }

    const char *where = check->request ? ilap_format(arena, " for %s", check->request) : "";
    if (check->new_nans)
        fail(contender,
             ilap_format(arena, "its output%s has %zu NaN%s where that of %s has none", where,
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
             (check->verdict != ILAP_UNCHECKED || check->compared == 0) &&
             (isnan(check->cosine) || isinf(check->max_abs)))
        fail(contender,
             ilap_format(arena,
                         "its output has no cosine to that of %s, which --min-cosine needs: %s",
                         name, check->detail ? check->detail : "it cannot be read"),
             NULL);
    else if (least && check->cosine < least->number)
        fail(contender,
             ilap_format(arena,
                         "its output has cosine %.6g to that of %s, below --min-cosine %s%s%s",
                         check->cosine, name, least->text,
                         check->request ? "; it is furthest off" : "", where),
             NULL);
}

/* Threads or a provider should not change an answer. What only --sweep can vary, such as a target's
 * batch, may. */
static bool should_answer_alike(const ilap_variant *variant) {
    ILAP_EACH (chosen, &variant->swept)
        if (!(chosen->setting->traits & ILAP_SWEEPS)) return false;
    return true;
}

/* In a sweep over several models, the first model's variants have no baseline. Their outputs are
 * held against its first. */
static size_t reference_for(const ilap_runner *runner, const size_t *baselines, size_t own) {
    const ilap_contender *all = runner->contenders.items;
    const ilap_variant *variant = all[own].feed->variant;
    if (baselines[own] != own || !should_answer_alike(variant)) return baselines[own];
    size_t first = 0;
    while (first < own &&
           (all[first].record->error || !ilap_equal(all[first].feed->variant->test, variant->test)))
        first++;
    return first;
}

void ilap_check_outputs(ilap_runner *runner) {
    ilap_arena arena = {0};
    ILAP_EACH (contender, &runner->contenders)
        if (!contender->record->error && contender->has_outputs) check_expectation(contender);
    const size_t *baselines = ilap_find_baselines(&arena, runner, false),
                 *intended = ilap_find_baselines(&arena, runner, true);
    for (size_t i = 0; i < runner->plan->variants.count; i++) {
        ilap_contender *contender = &runner->contenders.items[i];
        const ilap_contender *reference =
            contender->held_to ? contender->held_to
                               : &runner->contenders.items[reference_for(runner, baselines, i)];
        if (contender->record->error || !contender->has_outputs) continue;
        if (reference == contender)
            contender->record->against_baseline = (ilap_output_check){0};
        else if (reference->has_outputs)
            check_baseline(contender, reference,
                           !contender->held_to && baselines[i] != intended[i]);
    }
    ilap_arena_free(&arena);
}
