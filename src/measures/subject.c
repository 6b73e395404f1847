#include "measures/subject.h"

#include <math.h>

#include "core/base/text.h"
#include "core/stats/stopping.h"
#include "plan/baselines.h"

ilap_observations *ilap_observations_of(ilap_arena *arena, const ilap_variant_result *variant) {
    ilap_observations *observations = ILAP_NEW(arena, ilap_observations, 1);
    *observations = (ilap_observations){arena, &variant->launches, variant->tokens,
                                        variant->cold_load_ns, variant->cold_first_call_ns};
    return observations;
}

double ilap_level_in(const ilap_result *result, double confidence) {
    bool stopped = ilap_stopped_by(result, "precision");
    return stopped ? ilap_level_after_stopping(confidence) : confidence;
}

/* For a result that does not record its sweep: the settings that could have been swept, which a
 * name then shows as "NAME=VALUE", or for a switch as the name alone. */
static ilap_strings guess_point(ilap_arena *arena, const ilap_result *result,
                                const ilap_variant_result *variant) {
    ilap_strings point = {0};
    ILAP_EACH (own, &variant->settings) {
        const ilap_setting *setting = ilap_setting_named(own->name);
        bool varies = false;
        if (!setting || !(setting->traits & ILAP_SWEEPS) || own->source == ILAP_FROM_VARIANT)
            continue;
        ILAP_EACH (other, &result->variants) {
            const ilap_recorded_setting *theirs = ilap_find_setting(&other->settings, own->name);
            varies |= own->source != ILAP_FROM_DEFAULT && theirs->source == own->source &&
                      ilap_equal(other->test, variant->test) &&
                      !ilap_equal(theirs->requested.json, own->requested.json);
        }
        if (varies && own->requested.json)
            ILAP_PUSH(arena, &point, ilap_format(arena, "%s=%s", own->name, own->requested.json));
    }
    return point;
}

static ilap_standing *list_standings(ilap_arena *arena, const ilap_result *result) {
    size_t count = result->variants.count;
    ilap_standing *all = ILAP_NEW(arena, ilap_standing, count);
    const char **points = ILAP_NEW(arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        const ilap_variant_result *variant = &result->variants.items[i];
        bool is_recorded = variant->sweep.argument >= 0;
        all[i] = (ilap_standing){variant->test, is_recorded ? (size_t)variant->sweep.argument : 0,
                                 variant->sweep.point, !ilap_variant_is_ok(variant)};
        if (is_recorded) continue;
        /* An experiment's own changes were saved against `speedup.baseline`, and stay so. */
        if (!variant->own.form) all[i].point = guess_point(arena, result, variant);
        /* Each model has each point once. */
        points[i] = ilap_join(arena, &all[i].point, " ");
        for (size_t earlier = 0; earlier < i; earlier++)
            all[i].argument += ilap_equal(all[earlier].test, variant->test) &&
                               ilap_equal(points[earlier], points[i]);
    }
    return all;
}

ilap_subjects ilap_list_subjects(ilap_arena *arena, const ilap_result *result) {
    size_t count = result->variants.count,
           *baselines = ilap_choose_baselines(arena, list_standings(arena, result), count);
    ilap_observations **observations = ILAP_NEW(arena, ilap_observations *, count);
    ilap_subjects subjects = {0};
    for (size_t i = 0; i < count; i++) {
        ilap_variant_result *variant = &result->variants.items[i];
        size_t peers = 0, sound_peers = 0;
        ILAP_EACH (other, &result->variants) {
            peers += ilap_equal(other->test, variant->test);
            sound_peers += ilap_equal(other->test, variant->test) && ilap_variant_is_ok(other);
        }
        observations[i] = ilap_observations_of(arena, variant);
        /* Another tool's rows were not measured together. */
        bool has_baseline = baselines[i] != i && !result->source;
        ilap_subject subject = {.variant = variant,
                                .own = observations[i],
                                .paired = true,
                                .is_alone = peers == 1 || result->source,
                                .own_level = ilap_level_in(result, ILAP_CONFIDENCE),
                                .change_level =
                                    ilap_level_in(result, ilap_confidence_among(sound_peers)),
                                .margin = ilap_margin_of(result)};
        if (has_baseline) {
            subject.baseline = &result->variants.items[baselines[i]];
            subject.theirs = observations[baselines[i]];
            subject.baseline_name = subject.baseline->name;
        }
        if (ilap_variant_is_ok(variant)) ILAP_PUSH(arena, &subjects, subject);
    }
    return subjects;
}

ilap_figure ilap_take_figure(const ilap_subject *subject, const ilap_measure *measure) {
    const ilap_statistic *statistic = measure->statistic;
    ilap_figure figure = {measure->name, ILAP_NO_ESTIMATE, ilap_unit_names[measure->unit],
                          .change = {ILAP_NO_ESTIMATE, .from = NAN, .level = NAN, .launches = NAN}};
    ilap_question q = {.own = ilap_evidence_of(subject->own, measure->observed),
                       .paired = subject->paired,
                       .probability = measure->probability,
                       .level = subject->own_level};
    if (q.own->pool.sorted.count) figure.estimate = statistic->estimate(&q);
    if (isnan(figure.estimate.value) || !subject->theirs || !statistic->compare) return figure;

    q.baseline = ilap_evidence_of(subject->theirs, measure->observed);
    q.level = subject->change_level;
    ilap_estimate ratio = q.baseline->pool.sorted.count ? statistic->compare(&q) : ILAP_NO_ESTIMATE;
    if (!isfinite(ratio.value)) return figure;
    size_t launches = q.paired ? ilap_shared_launches(&q.own->series, &q.baseline->series)
                               : ILAP_MIN(q.own->launches, q.baseline->launches);
    ilap_estimate gain = measure->direction == ILAP_LESS_IS_BETTER ? ilap_invert(ratio) : ratio;
    q.own = q.baseline;
    figure.change = (ilap_figure_change){
        ratio,
        subject->baseline_name,
        statistic->estimate(&q).value,
        (launches > 1 ? ilap_judge : ilap_judge_one_launch)(gain, subject->margin),
        q.level,
        (double)launches};
    return figure;
}

size_t ilap_count_values(const ilap_subject *subject, const ilap_measure *measure) {
    size_t own = ilap_evidence_of(subject->own, measure->observed)->pool.sorted.count;
    if (!subject->theirs) return own;
    return ILAP_MIN(own, ilap_evidence_of(subject->theirs, measure->observed)->pool.sorted.count);
}
