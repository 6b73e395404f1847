#include "measures/followed.h"

#include "core/base/text.h"

static const ilap_measure *find_row(const char *name) {
    for (const ilap_measure *row = ilap_measures; row->name; row++)
        if (ilap_equal(row->name, name)) return row;
    return NULL;
}

static ilap_figure blank_figure(const char *name, const char *unit, ilap_estimate estimate) {
    ilap_figure figure;
    ilap_clear(&ilap_figure_form, &figure);
    figure.name = name;
    figure.unit = unit;
    figure.estimate = estimate;
    return figure;
}

static void set_change(ilap_figure *figure, const ilap_speedup *speedup) {
    if (!speedup) return;
    figure->change.baseline = speedup->baseline;
    figure->change.ratio =
        ilap_equal(figure->unit, "ns") ? ilap_invert(speedup->ratio) : speedup->ratio;
}

/* In the table's order. A result with no `measures` has the older fields, and a speedup for its
 * median. */
static ilap_placed_figures list_usual(ilap_arena *arena, const ilap_variant_result *variant) {
    ilap_placed_figures all = {0};
    for (const ilap_measure *row = ilap_measures; row->name; row++) {
        const ilap_figure *saved = ilap_find_figure(&variant->measures, row->name);
        if (saved) ILAP_PUSH(arena, &all, {NULL, *saved});
        if (saved || !row->size || !row->statistic->compare) continue;
        ilap_figure figure =
            blank_figure(row->name, ilap_unit_names[row->unit], ilap_figure_of(variant, row));
        if (row->shown_in == ILAP_EVERY_VIEW || row->statistic == &ilap_token_rate_statistic)
            set_change(&figure, &variant->speedup);
        ILAP_PUSH(arena, &all, {NULL, figure});
    }
    ILAP_EACH (figure, &variant->measures)
        if (!find_row(figure->name)) ILAP_PUSH(arena, &all, {NULL, *figure});
    return all;
}

/* Where the usual calls are a part of the experiment and no more, their times are left out. */
static bool is_stood_in_for(const ilap_result_kind *kind, const ilap_measure *measure) {
    return kind && ((kind->has_measure && kind->has_measure(measure)) ||
                    (kind->has_only_points && measure->observed == ILAP_CALLS));
}

static ilap_placed_figures list_all(ilap_arena *arena, const ilap_result *result,
                                    const ilap_variant_result *variant) {
    const ilap_result_kind *kind = result->kind;
    ilap_placed_figures all = {0}, usual = list_usual(arena, variant);
    if (kind && kind->list_own_figures) all = kind->list_own_figures(arena, variant);
    ILAP_EACH (own, &usual) {
        ilap_measure measure;
        if (ilap_find_measure(arena, own->figure.name, &measure, &(ilap_error){0}) &&
            !is_stood_in_for(kind, &measure))
            ILAP_PUSH(arena, &all, *own);
    }
    ilap_points points = ilap_points_of(arena, result, variant);
    ILAP_EACH (point, &points) {
        ilap_figure figure =
            blank_figure("median", "ns", (ilap_estimate){point->latency_ns, NAN, NAN});
        set_change(&figure, point->speedup);
        /* The usual median stands for the point at 0. */
        if (point->at != 0) ILAP_PUSH(arena, &all, {point->name, figure});
    }
    return all;
}

static bool is_headline(const ilap_placed_figure *own) {
    return ilap_equal(own->figure.name, "tokens_per_second") ||
           ilap_equal(own->figure.name, "requests_per_second");
}

ilap_placed_figures ilap_list_followed(ilap_arena *arena, const ilap_result *result,
                                       const ilap_variant_result *variant,
                                       const ilap_asked *asked) {
    ilap_placed_figures all = list_all(arena, result, variant), followed = {0};
    for (int headlines = 1; headlines >= 0; headlines--)
        ILAP_EACH (own, &all) {
            const ilap_measure *row = find_row(own->figure.name);
            own->figure.asked |= asked && ilap_is_asked(asked, own->figure.name);
            if (is_headline(own) == headlines && isfinite(own->figure.estimate.value) &&
                (own->figure.asked || (row && row->is_followed)))
                ILAP_PUSH(arena, &followed, *own);
        }
    return followed;
}

bool ilap_needs_samples(const ilap_result *result, const ilap_asked *asked) {
    ILAP_EACH (measure, &asked->measures) {
        const ilap_measure *row = find_row(measure->name);
        ILAP_EACH (variant, &result->variants)
            if (ilap_variant_is_ok(variant) &&
                !ilap_find_figure(&variant->measures, measure->name) &&
                (!row || !variant->measures.count))
                return true;
    }
    return false;
}
