#include "render/text/measures.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "measures/measure.h"
#include "measures/precision.h"
#include "measures/stories.h"
#include "render/text/grid.h"
#include "render/text/phrases.h"

/* From here on a change reads better as a factor than as a percentage. */
#define LARGE_RATIO 2
/* Beyond this, a forecast of the time that it would take means little. */
#define WIDEST_FORECAST 10

static const char *phrase_ratio(ilap_arena *arena, ilap_estimate ratio) {
    bool is_factor = ratio.value >= LARGE_RATIO;
    const char *value = is_factor ? ilap_format(arena, "%sx", ilap_phrase_ratio(arena, ratio))
                                  : ilap_format(arena, "%+.1f%%", 100 * (ratio.value - 1));
    if (!ilap_has_interval(ratio)) return value;
    if (is_factor || ratio.high > 100 * ratio.low)
        return ilap_format(arena, "%s %s", value, ilap_phrase_ratio_interval(arena, ratio));
    return ilap_format(arena, "%s [%+.1f, %+.1f]", value,
                       floor(1000 * (ratio.low - 1) + 1e-6) / 10 + 0.0,
                       ceil(1000 * (ratio.high - 1) - 1e-6) / 10 + 0.0);
}

static const char *phrase_size(ilap_arena *arena, ilap_estimate bytes) {
    const char *value = ilap_format_size(arena, bytes.value);
    if (!ilap_has_interval(bytes)) return value;
    const char *low = ilap_format_size(arena, bytes.low),
               *high = ilap_format_size(arena, bytes.high);
    return ilap_equal(low, high) ? value : ilap_format(arena, "%s [%s, %s]", value, low, high);
}

static const char *phrase_share(ilap_arena *arena, ilap_estimate share) {
    const char *value = ilap_format(arena, "%.3g%%", 100 * share.value);
    return ilap_has_interval(share)
               ? ilap_format(arena, "%s [%.2g, %.3g]", value, 100 * share.low, 100 * share.high)
               : value;
}

/* `symbol` is "J" or "W". */
static const char *phrase_metric(ilap_arena *arena, ilap_estimate figure, const char *symbol) {
    static const char *const prefixes[] = {"k", "", "m", "µ", "n"};
    size_t prefix = 0;
    double scale = 1e-3;
    for (; prefix + 1 < ILAP_COUNT(prefixes) && figure.value * scale < 1; prefix++) scale *= 1e3;
    const char *rate = ilap_phrase_rate(
        arena, (ilap_estimate){figure.value * scale, figure.low * scale, figure.high * scale});
    int number = (int)strcspn(rate, " ");
    return ilap_format(arena, "%.*s %s%s%s", number, rate, prefixes[prefix], symbol, rate + number);
}

const char *ilap_phrase_value(ilap_arena *arena, double value, const char *unit) {
    return ilap_phrase_figure(arena, (ilap_estimate){value, NAN, NAN}, unit);
}

const char *ilap_phrase_figure(ilap_arena *arena, ilap_estimate figure, const char *unit) {
    if (!isfinite(figure.value)) {
        bool has_low = isfinite(figure.low) && figure.low > 0;
        if (!has_low && !isfinite(figure.high)) return NULL;
        return ilap_format(arena, "at %s %s", has_low ? "least" : "most",
                           ilap_phrase_value(arena, has_low ? figure.low : figure.high, unit));
    }
    if (ilap_equal(unit, "ratio")) return phrase_ratio(arena, figure);
    if (ilap_equal(unit, "bytes")) return phrase_size(arena, figure);
    if (ilap_equal(unit, "share")) return phrase_share(arena, figure);
    if (ilap_equal(unit, "joules")) return phrase_metric(arena, figure, "J");
    if (ilap_equal(unit, "watts")) return phrase_metric(arena, figure, "W");
    if (!ilap_equal(unit, "ns")) return ilap_phrase_rate(arena, figure);
    const char *value = ilap_phrase_duration(arena, figure.value),
               *interval = ilap_phrase_time_interval(arena, figure);
    return interval ? ilap_format(arena, "%s %s", value, interval) : value;
}

bool ilap_say_other_stories(ilap_page *page, const char *name, const ilap_figures *figures) {
    ilap_arena *arena = page->text.arena;
    size_t count = 0, said = 0;
    ILAP_EACH (figure, figures) count += ilap_tells_another_story(figures, figure);
    ILAP_EACH (figure, figures) {
        if (!ilap_tells_another_story(figures, figure)) continue;
        const ilap_figure_change *change = &figure->change;
        if (said++)
            ilap_say(page, ILAP_PLAIN, said == count ? ", and its " : ", its ");
        else
            ilap_say(page, ILAP_PLAIN, "%s%s its ", name ? name : "But", name ? ":" : "");
        ilap_say(page, change->baseline ? ilap_style_of_verdict(change->verdict) : ILAP_CAUTION,
                 "%s is %s", figure->name,
                 ilap_phrase_value(arena, figure->estimate.value, figure->unit));
        if (change->baseline)
            ilap_say(page, ILAP_PLAIN, " against %s",
                     ilap_phrase_value(arena, change->from, figure->unit));
        else
            ilap_say(page, ILAP_PLAIN, ", since some calls are far slower");
    }
    if (count) ILAP_SAY_LINE(page, ILAP_PLAIN, ".");
    if (!ilap_mean_looks_worse(figures)) return count;
    const ilap_figure *mean = ilap_find_figure(figures, "mean");
    ILAP_SAY_LINE(page, ILAP_CAUTION, "%s%s mean read %s against %s, which may be chance%s.",
                  name ? name : "Its", name ? ": its" : "",
                  ilap_phrase_value(arena, mean->estimate.value, mean->unit),
                  ilap_phrase_value(arena, mean->change.from, mean->unit),
                  mean->asked ? "" : "; --measure mean would tell");
    return true;
}

void ilap_hint_more_time(ilap_page *page, const ilap_result *result, double width,
                         const char *gain) {
    if (!(width > 1) || !ilap_stopped_by(result, "time") || !(result->sampling.launches > 1))
        return;
    double bounded = fmin(width, WIDEST_FORECAST),
           seconds = ceil(bounded * bounded * result->sampling.elapsed_ns / ILAP_S);
    ilap_keep_hint(page,
                   ilap_format(page->text.arena,
                               width <= WIDEST_FORECAST ? "about --time %.0fs would %s."
                                                        : "it would take over --time %.0fs to %s.",
                               seconds, gain));
}

static bool is_limited(const ilap_result *result, const ilap_figure *figure) {
    ILAP_EACH (check, &result->gate.checks)
        if (check->limit && ilap_equal(check->measure, figure->name)) return true;
    return false;
}

static void add_row(ilap_table *t, const char *name, const ilap_figure *figure,
                    bool names_baseline) {
    const ilap_figure_change *change = &figure->change;
    bool is_diff = ilap_equal(change->baseline, "old") && !names_baseline;
    ilap_add_text(t, "measure", figure->name, ILAP_PLAIN);
    ilap_add_text(t, "", name, ILAP_PLAIN);
    ilap_set_need(t, ILAP_NAMES_ROW);
    ilap_add_text(t, "old",
                  is_diff ? ilap_phrase_value(t->arena, change->from, figure->unit) : NULL,
                  ILAP_PLAIN);
    ilap_add_text(t, is_diff ? "new" : "figure",
                  ilap_phrase_figure(t->arena, figure->estimate, figure->unit), ILAP_PLAIN);
    ilap_add_text(t, "change",
                  change->baseline ? ilap_phrase_figure(t->arena, change->ratio, "ratio") : NULL,
                  ILAP_PLAIN);
    ilap_add_text(t, "", change->baseline ? ilap_change_verdict_names[change->verdict] : NULL,
                  ilap_style_of_verdict(change->verdict));
    ilap_add_text(t, "against", names_baseline ? change->baseline : NULL, ILAP_DIM);
    ilap_set_need(t, ILAP_USEFUL);
    ilap_end_row(t);
}

/* Those that were asked for, and then those that belong beside them. */
static ilap_strings list_shown(ilap_arena *arena, const ilap_result *result) {
    ilap_strings names = ilap_list_asked_measures(arena, result);
    for (const ilap_measure *measure = ilap_measures; measure->name; measure++)
        if (measure->beside && ilap_contains(&names, measure->name))
            ilap_push_unique(arena, &names, measure->beside);
    return names;
}

void ilap_say_asked_measures(ilap_page *page, const ilap_result *result) {
    ilap_table t = {.arena = page->text.arena};
    ilap_named_figures all = ilap_list_figures(t.arena, result);
    ilap_strings names = list_shown(t.arena, result);
    const ilap_recorded_setting *given = ilap_find_setting(&result->settings, "precision");
    double precision = given && given->source != ILAP_FROM_DEFAULT
                           ? ilap_effective(&result->settings, "precision") / 100
                           : NAN,
           widest = 0;
    const char *widest_name = NULL;
    bool any_compared = false, names_baseline = ilap_has_several_baselines(result);
    ILAP_EACH (own, &all)
        ILAP_EACH (figure, own->figures) {
            const char *baseline = figure->change.baseline;
            any_compared |= baseline != NULL;
            /* In `tune`, the goal may have another baseline than the rest. */
            names_baseline |= baseline && figure->asked &&
                              !ilap_equal(baseline, own->figures->items[0].change.baseline);
        }
    ILAP_EACH (name, &names)
        ILAP_EACH (own, &all) {
            const ilap_figure *figure = ilap_find_figure(own->figures, *name);
            /* The table of limits would say the same. */
            if (!figure ||
                ((!any_compared || !ilap_shows_detail(page)) && is_limited(result, figure)))
                continue;
            add_row(&t, own->name, figure, names_baseline);
            double width = ilap_width_for_measure(figure, precision);
            if (!figure->asked || is_limited(result, figure) ||
                (any_compared && !figure->change.baseline) || width <= widest)
                continue;
            widest = width;
            widest_name = *name;
        }
    ilap_say_table(page, &t);
    if (widest_name)
        ilap_hint_more_time(page, result, widest,
                            ilap_format(t.arena, "make %s precise", widest_name));
}
