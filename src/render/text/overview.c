#include "render/text/overview.h"

#include <math.h>

#include "core/base/text.h"
#include "measures/measure.h"
#include "render/text/measures.h"
#include "render/text/phrases.h"
#include "render/text/requests.h"
#include "render/text/sentences.h"
#include "render/text/sweep.h"

/* Of the variants that were measured, the one with the most of a figure, or with `sign` -1 the
 * least. NULL if none has it. */
static const ilap_variant_result *find_extreme(const ilap_result *result,
                                               const ilap_measure *measure, double sign) {
    const ilap_variant_result *found = NULL;
    double most = -INFINITY;
    ILAP_EACH (variant, &result->variants) {
        double value = sign * ilap_figure_of(variant, measure).value;
        if (ilap_variant_is_ok(variant) && value > most) found = variant, most = value;
    }
    return found;
}

/* For variants that do unlike work, of which the fastest would be merely the smallest. */
static void say_range(ilap_page *page, const ilap_result *result, const char *name,
                      const char *opening) {
    ilap_arena *arena = page->text.arena;
    ilap_measure measure;
    if (!ilap_find_measure(arena, name, &measure, &(ilap_error){0})) return;
    const ilap_variant_result *ends[] = {find_extreme(result, &measure, -1),
                                         find_extreme(result, &measure, 1)};
    if (!ends[0] || !ends[1] || ends[0] == ends[1]) return;
    ilap_say(page, ILAP_PLAIN, "%s", opening);
    for (size_t i = 0; i < ILAP_COUNT(ends); i++) {
        ilap_say(page, ILAP_PLAIN, i ? " to " : " from ");
        ilap_say(page, ILAP_BOLD, "%s",
                 ilap_phrase_value(arena, ilap_figure_of(ends[i], &measure).value,
                                   ilap_unit_names[measure.unit]));
        ilap_say(page, ILAP_PLAIN, " (%s)", ilap_phrase_variant(arena, result, ends[i]->name));
    }
    ILAP_SAY_LINE(page, ILAP_PLAIN, ".");
}

bool ilap_does_unlike_work(ilap_arena *arena, const ilap_result *result) {
    const char *shared;
    ILAP_EACH (variant, &result->variants)
        if (!ilap_equal(variant->test, result->variants.items->test)) return true;
    return ilap_find_sweep(arena, result).model &&
           !ilap_phrase_is_shared(arena, result, ilap_phrase_inputs, &shared);
}

static void say_ranges(ilap_page *page, const ilap_result *result) {
    bool has_tokens = false, counts_items = false;
    ILAP_EACH (variant, &result->variants) {
        has_tokens |= isfinite(variant->tokens_per_second.value);
        counts_items |= ilap_counts_items(variant);
    }
    if (has_tokens) say_range(page, result, "tokens_per_second", "Tokens a second range");
    if (!has_tokens) say_range(page, result, "median", "In the median, a call takes");
    if (!has_tokens && counts_items)
        say_range(page, result, "items_per_second", "Items a second range");
}

/* What sets its baseline apart from a variant of a sweep: "threads=1", or another model's name. */
static const char *phrase_other_side(ilap_arena *arena, const ilap_result *result,
                                     const ilap_variant_result *variant) {
    const ilap_variant_result *baseline = ilap_find_baseline(result, variant);
    ilap_sweep sweep = ilap_find_sweep(arena, result);
    ilap_strings alike = {0};
    ILAP_EACH (setting, &sweep.settings)
        if (ilap_equal(ilap_pairs_find(&variant->sweep.point, *setting),
                       ilap_pairs_find(&baseline->sweep.point, *setting)))
            ILAP_PUSH(arena, &alike, *setting);
    return ilap_without_model(&sweep, ilap_name_without(arena, baseline, &alike));
}

/* "Against a, in the median: 3 faster, 1 unclear." */
static void say_verdicts(ilap_page *page, const ilap_result *result) {
    static const ilap_verdict order[] = {ILAP_FASTER, ILAP_SLOWER, ILAP_SAME, ILAP_UNCLEAR};
    ilap_arena *arena = page->text.arena;
    ilap_strings baselines = {0}, sides = {0};
    size_t counts[ILAP_SLOWER + 1] = {0}, said = 0;
    ILAP_EACH (variant, &result->variants) {
        ilap_speedup speedup = ilap_like_speedup(variant);
        if (!speedup.baseline) continue;
        counts[speedup.verdict]++;
        ilap_push_unique(arena, &baselines, speedup.baseline);
        if (sides.count < 2)
            ilap_push_unique(arena, &sides, phrase_other_side(arena, result, variant));
    }
    if (!baselines.count) return;
    ilap_say(page, ILAP_PLAIN, "Against %s, in the median:",
             baselines.count == 1 ? ilap_phrase_variant(arena, result, baselines.items[0])
             : sides.count == 1   ? ilap_format(arena, "%s at the same settings", sides.items[0])
                                  : "each one's baseline");
    for (size_t i = 0; i < ILAP_COUNT(order); i++) {
        if (!counts[order[i]]) continue;
        ilap_say(page, ILAP_PLAIN, said++ ? ", " : " ");
        ilap_say(page, ilap_style_of_verdict(order[i]), "%zu %s%s", counts[order[i]],
                 order[i] == ILAP_SAME ? "the " : "", ilap_verdict_names[order[i]]);
    }
    ILAP_SAY_LINE(page, ILAP_PLAIN, ".");
}

static void say_outputs(ilap_page *page, const ilap_result *result) {
    ilap_arena *arena = page->text.arena;
    ilap_strings differing = {0}, unlike = {0}, unchecked = {0}, drifting = {0};
    size_t close = 0;
    const ilap_variant_result *checked = NULL;
    ILAP_EACH (variant, &result->variants) {
        const ilap_output_check *output = &variant->output;
        if (variant->drift.against)
            ILAP_PUSH(arena, &drifting, ilap_phrase_variant(arena, result, variant->name));
        if (!output->against) continue;
        checked = variant;
        close += output->verdict == ILAP_CLOSE;
        if (output->verdict == ILAP_DIFFERS)
            ILAP_PUSH(arena, &differing, ilap_phrase_variant(arena, result, variant->name));
        else if (output->verdict == ILAP_INCOMPARABLE)
            ILAP_PUSH(arena, &unlike, ilap_phrase_variant(arena, result, variant->name));
        else if (output->verdict == ILAP_UNCHECKED || output->unchecked.count ||
                 output->requests < variant->requests.count)
            ILAP_PUSH(arena, &unchecked, ilap_phrase_variant(arena, result, variant->name));
    }
    if (differing.count)
        ILAP_SAY_LINE(page, ILAP_BAD, "The output differs in %s.",
                      ilap_phrase_few(arena, &differing));
    if (unlike.count)
        ILAP_SAY_LINE(page, ILAP_CAUTION,
                      "The output has another shape or type in %s, so the work may differ.",
                      ilap_phrase_few(arena, &unlike));
    if (unchecked.count)
        ILAP_SAY_LINE(page, ILAP_CAUTION, "The output could not be fully checked in %s.",
                      ilap_phrase_few(arena, &unchecked));
    if (drifting.count)
        ILAP_SAY_LINE(page, ILAP_CAUTION, "The output drifts after the first call in %s.",
                      ilap_phrase_few(arena, &drifting));
    if (close) ILAP_SAY_LINE(page, ILAP_PLAIN, "The output is close, but no match, in %zu.", close);
    if (!checked || close || differing.count || unlike.count || unchecked.count || drifting.count)
        return;
    ilap_say(page, ILAP_PLAIN, "The outputs match");
    if (checked->requests.path && checked->output.requests > 1)
        ilap_say(page, ILAP_PLAIN, " on all requests");
    ILAP_SAY_LINE(page, ILAP_PLAIN, ".");
}

void ilap_say_overview(ilap_page *page, const ilap_result *result) {
    enum { MOST_STORIES = 2 };
    size_t stories = 0, untold = 0;
    if (ilap_does_unlike_work(page->text.arena, result))
        say_ranges(page, result);
    else if (result->leads.count)
        ilap_say_lead(page, result, result->leads.items);
    say_verdicts(page, result);
    say_outputs(page, result);
    const ilap_variant_result *lead =
        result->leads.count ? ilap_find_variant(result, result->leads.items->name) : NULL;
    if (lead)
        ilap_say_other_stories(page, ilap_phrase_variant(page->text.arena, result, lead->name),
                               &lead->measures);
    ILAP_EACH (variant, &result->variants) {
        if (variant == lead) continue;
        if (stories < MOST_STORIES || ilap_shows_detail(page))
            stories += ilap_say_other_stories(
                page, ilap_phrase_variant(page->text.arena, result, variant->name),
                &variant->measures);
        else
            untold += ilap_say_other_stories(&(ilap_page){.text.arena = page->text.arena}, "",
                                             &variant->measures);
    }
    if (untold) ILAP_SAY_LINE(page, ILAP_PLAIN, "--verbose has such remarks on %zu more.", untold);
}
