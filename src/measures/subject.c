#include "measures/subject.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/stats/stopping.h"
#include "plan/baselines.h"

ilap_observations *ilap_observations_of(ilap_arena *arena, const ilap_variant_result *variant) {
    ilap_observations *observations = ILAP_NEW(arena, ilap_observations, 1);
    *observations = (ilap_observations){arena,
                                        &variant->launches,
                                        variant->tokens,
                                        variant->items,
                                        variant->audio.ns,
                                        variant->cold_load_ns,
                                        variant->cold_first_call_ns};
    return observations;
}

double ilap_level_in(const ilap_result *result, double confidence) {
    bool stopped = ilap_stopped_by(result, "precision");
    return stopped ? ilap_level_after_stopping(confidence) : confidence;
}

/* A name shows a swept setting as "NAME=VALUE", or a switch that is on as "NAME". */
static bool is_in_a_name(ilap_arena *arena, const ilap_result *result, const char *setting) {
    const char *dashed = ilap_replace_char(arena, setting, '_', '-');
    ILAP_EACH (variant, &result->variants)
        if (strstr(variant->name, setting) || strstr(variant->name, dashed)) return true;
    return false;
}

/* For a result that does not record its sweep: the settings that look swept. */
static ilap_strings guess_point(ilap_arena *arena, const ilap_result *result,
                                const ilap_variant_result *variant) {
    ilap_strings point = {0};
    ILAP_EACH (own, &variant->settings) {
        const ilap_setting *setting = ilap_setting_named(own->name);
        bool varies = false;
        if (!setting || !(setting->traits & ILAP_SWEEPS) || own->source == ILAP_FROM_DEFAULT)
            continue;
        ILAP_EACH (other, &result->variants) {
            const ilap_recorded_setting *theirs = ilap_find_setting(&other->settings, own->name);
            varies |= theirs->source == own->source && ilap_equal(other->test, variant->test) &&
                      !ilap_equal(theirs->requested.json, own->requested.json);
        }
        if (varies && own->requested.json && is_in_a_name(arena, result, own->name))
            ILAP_PUSH(arena, &point, ilap_format(arena, "%s=%s", own->name, own->requested.json));
    }
    return point;
}

/* In a sweep each model has every point once, and the models follow one another. Anything else is
 * taken for no sweep, so that all are held against the first. */
static void guess_standings(ilap_arena *arena, const ilap_result *result, ilap_standing *all) {
    size_t count = result->variants.count;
    const char **points = ILAP_NEW(arena, const char *, count);
    bool is_sweep = true;
    for (size_t i = 0; i < count; i++) {
        const ilap_variant_result *variant = &result->variants.items[i];
        /* An experiment's own changes were saved against `speedup.baseline`, and stay so. */
        all[i].point = variant->own.form ? (ilap_strings){0} : guess_point(arena, result, variant);
        points[i] = ilap_join(arena, &all[i].point, " ");
        size_t latest = 0;
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (!ilap_equal(all[earlier].test, variant->test)) continue;
            all[i].argument += ilap_equal(points[earlier], points[i]);
            latest = all[earlier].argument;
        }
        is_sweep &= all[i].argument >= latest;
    }
    for (size_t i = 0; i < count; i++) {
        size_t same_model = 0, first_model = 0;
        for (size_t other = 0; other < count; other++) {
            if (!ilap_equal(all[other].test, all[i].test)) continue;
            same_model += all[other].argument == all[i].argument;
            first_model += all[other].argument == 0;
        }
        is_sweep &= same_model == first_model;
    }
    for (size_t i = 0; !is_sweep && i < count; i++) {
        all[i].argument = i;
        all[i].point.count = 0;
    }
}

static ilap_standing *list_standings(ilap_arena *arena, const ilap_result *result) {
    ilap_standing *all = ILAP_NEW(arena, ilap_standing, result->variants.count), *next = all;
    bool is_recorded = true;
    ILAP_EACH (variant, &result->variants) is_recorded &= variant->sweep.argument >= 0;
    ILAP_EACH (variant, &result->variants)
        *next++ = (ilap_standing){variant->test, is_recorded ? (size_t)variant->sweep.argument : 0,
                                  variant->sweep.point, !ilap_variant_is_ok(variant)};
    if (!is_recorded) guess_standings(arena, result, all);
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
                       .has_same_work = !subject->different_work,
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
