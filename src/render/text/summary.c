#include "render/text/summary.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "measures/measure.h"
#include "render/text/measures.h"
#include "render/text/phrases.h"
#include "render/text/requests.h"
#include "render/text/sweep.h"

/* A ratio of medians this far outside the speedup's interval is explained. */
#define DISAGREEMENT 1.02
/* The ends of an interval that spans this ratio say nothing. */
#define VERY_WIDE 100

/* With more, the answer is brief. */
enum { MOST_SENTENCES = 2 };

ilap_style ilap_style_of_output(const ilap_output_check *output) {
    if (output->verdict == ILAP_DIFFERS) return ILAP_BAD;
    return output->verdict == ILAP_INCOMPARABLE || output->verdict == ILAP_UNCHECKED ? ILAP_CAUTION
                                                                                     : ILAP_PLAIN;
}

/* In a sweep of one model, which the table's title has. */
static const char *without_model(const ilap_sweep *sweep, const char *name) {
    size_t length = sweep->model ? strlen(sweep->model) : 0;
    return length && ilap_starts_with(name, sweep->model) && name[length] == ' ' ? name + length + 1
                                                                                 : name;
}

static const char *label(ilap_arena *arena, const ilap_result *result, const char *name) {
    const char *whole = ilap_phrase_label(arena, ilap_find_variant(result, name));
    ilap_sweep sweep = ilap_find_sweep(arena, result);
    return result->variants.count > MOST_SENTENCES + 1 ? without_model(&sweep, whole) : whole;
}

void ilap_say_output(ilap_page *page, const ilap_variant_result *variant) {
    const ilap_output_check *output = &variant->output;
    ilap_style style = ilap_style_of_output(output);
    const char *figures =
        ilap_phrase_output_figures(page->text.arena, output, "cosine", "largest error");
    if (!output->against) return;
    double compared = output->compared, unchecked = (double)output->unchecked.count;
    if (output->verdict == ILAP_UNCHECKED) {
        ilap_say(page, ILAP_PLAIN, ", but ");
        ilap_say(page, style, "the outputs could %s",
                 compared > 0 ? "be checked only in part" : "not be checked");
        return;
    }
    if (unchecked > 0 && compared > 0)
        ilap_say(page, ILAP_CAUTION, "; only %.0f of %.0f outputs could be checked", compared,
                 compared + unchecked);
    if (output->verdict == ILAP_MATCH) {
        bool is_expected = ilap_equal(output->against, variant->expect.against);
        ilap_say(page, ILAP_PLAIN,
                 is_expected ? ", and its output is as expected" : ", and the outputs match");
        ilap_say_checked_requests(page, variant);
        if (variant->drift.against)
            ilap_say(page, ILAP_CAUTION, " in the first call, but drift%s later",
                     is_expected ? "s" : "");
        return;
    }
    bool comparable = output->verdict != ILAP_INCOMPARABLE;
    ilap_say(page, ILAP_PLAIN, style == ILAP_PLAIN ? ", and " : ", but ");
    ilap_say(page, style,
             style == ILAP_PLAIN ? "its output is close"
             : comparable        ? "its output differs"
                                 : "the outputs cannot be compared");
    /* A high cosine would seem to contradict the verdict. */
    double relative_error = output->relative_error;
    if (style == ILAP_BAD && figures && isfinite(relative_error) && output->cosine >= 0.9)
        figures = ilap_format(page->text.arena, "relative error %.2f, %s", relative_error, figures);
    if (figures || output->detail)
        ilap_say(page, ILAP_PLAIN, " (%s)", figures ? figures : output->detail);
    ilap_say_checked_requests(page, variant);
}

/* The sentence up to its full stop. */
static void say_comparison(ilap_page *page, const ilap_result *result, const char *name,
                           const ilap_speedup *speedup) {
    ilap_arena *arena = page->text.arena;
    const char *baseline = label(arena, result, speedup->baseline);
    ilap_verdict verdict = speedup->verdict;
    name = label(arena, result, name);
    ilap_estimate ratio = speedup->ratio;
    ilap_style style = ilap_style_of_verdict(speedup->verdict);
    if (verdict == ILAP_SLOWER)
        ratio = (ilap_estimate){1 / ratio.value, 1 / ratio.high, 1 / ratio.low};

    if (verdict == ILAP_FASTER || verdict == ILAP_SLOWER) {
        ilap_say(page, ILAP_PLAIN, "%s is ", name);
        ilap_say(page, style, "%sx %s", ilap_phrase_ratio(arena, ratio),
                 ilap_verdict_names[verdict]);
        ilap_say(page, ILAP_PLAIN, " than %s", baseline);
    } else if (verdict == ILAP_SAME) {
        ilap_say(page, ILAP_PLAIN, "%s and %s take ", name, baseline);
        ilap_say(page, style, "the same time");
        ilap_say(page, ILAP_PLAIN, ", to within %g%%", ilap_effective(&result->settings, "margin"));
    } else {
        ilap_say(page, ILAP_PLAIN, "%s against %s is ", name, baseline);
        ilap_say(page, style, "unclear");
        if (!ilap_has_interval(ratio))
            ilap_say(page, ILAP_PLAIN, ": there are too few calls for an interval");
        else if (ratio.high > VERY_WIDE * ratio.low)
            ilap_say(page, ILAP_PLAIN, ": it read %s, from too few launches to tell",
                     ilap_phrase_change(arena, ratio.value));
        else if (speedup->launches == 1)
            ilap_say(page, ILAP_PLAIN, ": it was %s in the only launch",
                     ilap_phrase_change(arena, ratio.value));
        else
            ilap_say(page, ILAP_PLAIN, ": between %s and %s", ilap_phrase_change(arena, ratio.low),
                     ilap_phrase_change(arena, ratio.high));
    }
}

static void end_sentence(ilap_page *page) { ILAP_SAY_LINE(page, ILAP_PLAIN, "."); }

static void say_lead(ilap_page *page, const ilap_result *result, const ilap_lead *lead) {
    ilap_arena *arena = page->text.arena;
    const ilap_speedup *speedup = &lead->speedup;
    const ilap_variant_result *fastest = ilap_find_variant(result, lead->name);
    if (speedup->verdict == ILAP_FASTER) {
        ilap_say(page, ILAP_GOOD, "%s is the fastest", label(arena, result, lead->name));
        ilap_say(page, ILAP_PLAIN, " in the median, at %s: %sx faster than the next, %s",
                 ilap_format_duration(arena, fastest->latency_ns.median.value),
                 ilap_phrase_ratio(arena, speedup->ratio), label(arena, result, speedup->baseline));
    } else {
        ilap_say(page, ILAP_BOLD, "No clear fastest");
        ilap_say(page, ILAP_PLAIN, " in the median; of the top two, ");
        say_comparison(page, result, lead->name, speedup);
    }
    if (fastest->output.verdict == ILAP_DIFFERS)
        ilap_say(page, ILAP_BAD, "; the output of %s differs", label(arena, result, lead->name));
    end_sentence(page);
}

static void say_latency(ilap_page *page, const ilap_result *result,
                        const ilap_variant_result *variant) {
    ilap_say(page, ILAP_PLAIN, "In the median, %s takes ",
             label(page->text.arena, result, variant->name));
    ilap_say(page, ILAP_BOLD, "%s",
             ilap_phrase_duration(page->text.arena, variant->latency_ns.median.value));
    double steps = ilap_timed_steps(variant);
    ilap_say(page, ILAP_PLAIN, " a call");
    if (isfinite(steps)) ilap_say(page, ILAP_PLAIN, " at %.0f steps", steps);
    const char *rate = ilap_phrase_rate(
        page->text.arena, (ilap_estimate){variant->tokens_per_second.value, NAN, NAN});
    if (rate && !variant->requests.sha256)
        ilap_say(page, ILAP_PLAIN, ", which is %s tokens a second", rate);
    ilap_say_rates(page, variant);
    ilap_say_output(page, variant);
    end_sentence(page);
}

/* The speedup pairs calls made together, while a median pools them all. */
static void say_disagreement(ilap_page *page, const ilap_result *result,
                             const ilap_variant_result *variant) {
    const ilap_variant_result *baseline = ilap_find_baseline(result, variant);
    ilap_estimate speedup = ilap_like_speedup(variant).ratio;
    double ratio = baseline->latency_ns.median.value / variant->latency_ns.median.value;
    if (!(ratio > DISAGREEMENT * speedup.high || DISAGREEMENT * ratio < speedup.low)) return;
    ILAP_SAY_LINE(
        page, ILAP_DIM, "The medians alone give %.2f, since %s.", ratio,
        variant->requests.sha256
            ? "they may be of different requests; the speedup compares calls of the same one"
        : variant->speedup.calm_launches > 0
            ? "they include the calls that other work disturbed; the speedup leaves those out"
            : "the machine's speed varied; the speedup compares calls made together");
}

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
        ilap_say(page, ILAP_PLAIN, " (%s)", label(arena, result, ends[i]->name));
    }
    end_sentence(page);
}

static bool does_unlike_work(ilap_arena *arena, const ilap_result *result) {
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
    return without_model(&sweep, ilap_name_without(arena, baseline, &alike));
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
             baselines.count == 1 ? label(arena, result, baselines.items[0])
             : sides.count == 1   ? ilap_format(arena, "%s at the same settings", sides.items[0])
                                  : "each one's baseline");
    for (size_t i = 0; i < ILAP_COUNT(order); i++) {
        if (!counts[order[i]]) continue;
        ilap_say(page, ILAP_PLAIN, said++ ? ", " : " ");
        ilap_say(page, ilap_style_of_verdict(order[i]), "%zu %s%s", counts[order[i]],
                 order[i] == ILAP_SAME ? "the " : "", ilap_verdict_names[order[i]]);
    }
    end_sentence(page);
}

static void say_outputs(ilap_page *page, const ilap_result *result) {
    ilap_arena *arena = page->text.arena;
    ilap_strings differing = {0}, unlike = {0}, unchecked = {0};
    size_t close = 0;
    ILAP_EACH (variant, &result->variants) {
        const ilap_output_check *output = &variant->output;
        if (!output->against) continue;
        close += output->verdict == ILAP_CLOSE;
        if (output->verdict == ILAP_DIFFERS)
            ILAP_PUSH(arena, &differing, label(arena, result, variant->name));
        else if (output->verdict == ILAP_INCOMPARABLE)
            ILAP_PUSH(arena, &unlike, label(arena, result, variant->name));
        else if (output->verdict == ILAP_UNCHECKED || output->unchecked.count ||
                 output->requests < variant->requests.count)
            ILAP_PUSH(arena, &unchecked, label(arena, result, variant->name));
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
    if (close) ILAP_SAY_LINE(page, ILAP_PLAIN, "The output is close, but no match, in %zu.", close);
}

/* A sentence for each of many variants would only repeat the table. */
static void say_briefly(ilap_page *page, const ilap_result *result) {
    enum { MOST_STORIES = 2 };
    size_t stories = 0, untold = 0;
    if (does_unlike_work(page->text.arena, result))
        say_ranges(page, result);
    else if (result->leads.count)
        say_lead(page, result, result->leads.items);
    say_verdicts(page, result);
    say_outputs(page, result);
    const ilap_variant_result *lead =
        result->leads.count ? ilap_find_variant(result, result->leads.items->name) : NULL;
    if (lead)
        ilap_say_other_stories(page, label(page->text.arena, result, lead->name), &lead->measures);
    ILAP_EACH (variant, &result->variants) {
        if (variant == lead) continue;
        if (stories < MOST_STORIES || ilap_shows_detail(page))
            stories += ilap_say_other_stories(page, label(page->text.arena, result, variant->name),
                                              &variant->measures);
        else
            untold += ilap_say_other_stories(&(ilap_page){.text.arena = page->text.arena}, "",
                                             &variant->measures);
    }
    if (untold) ILAP_SAY_LINE(page, ILAP_PLAIN, "--verbose tells the like of %zu more.", untold);
}

void ilap_say_doubts(ilap_page *page, const ilap_result *result) {
    ILAP_EACH (variant, &result->variants) {
        if (!ilap_variant_is_ok(variant)) continue;
        if (variant->doubt)
            ILAP_SAY_LINE(page, ILAP_CAUTION, "But %s %s, so its time may mislead.", variant->name,
                          variant->doubt);
        else if (variant->requests.repeats_are_faster)
            ILAP_SAY_LINE(page, ILAP_CAUTION,
                          "But %s is far faster on a request that it has met before, so its time "
                          "holds only if yours repeat.",
                          variant->name);
    }
}

static void say_each(ilap_page *page, const ilap_result *result) {
    ILAP_EACH (variant, &result->variants) {
        ilap_speedup speedup = ilap_like_speedup(variant);
        if (speedup.baseline) {
            ilap_say(page, ILAP_PLAIN, "In the median, ");
            say_comparison(page, result, variant->name, &speedup);
            ilap_say_output(page, variant);
            end_sentence(page);
            ilap_say_other_stories(page, NULL, &variant->measures);
            say_disagreement(page, result, variant);
        } else if (ilap_variant_is_ok(variant) && !ilap_is_a_baseline(result, variant)) {
            say_latency(page, result, variant);
            ilap_say_other_stories(page, NULL, &variant->measures);
        } else if (variant->output.against && variant->output.verdict != ILAP_MATCH) {
            ilap_say(page, ILAP_PLAIN, "%s is the same model as %s", variant->name,
                     variant->output.against);
            ilap_say_output(page, variant);
            end_sentence(page);
        }
    }
    if (result->leads.count && !ilap_has_several_baselines(result) &&
        !does_unlike_work(page->text.arena, result))
        say_lead(page, result, result->leads.items);
}

void ilap_say_summary(ilap_page *page, const ilap_result *result) {

    size_t sentences = 0;
    bool is_unclear = false;
    ILAP_EACH (variant, &result->variants) {
        ilap_speedup speedup = ilap_like_speedup(variant);
        sentences += ilap_variant_is_ok(variant) &&
                     (speedup.baseline || !ilap_is_a_baseline(result, variant));
        is_unclear |= speedup.baseline && speedup.verdict == ILAP_UNCLEAR;
    }
    (sentences > MOST_SENTENCES ? say_briefly : say_each)(page, result);
    ilap_say_doubts(page, result);
    ilap_hint_coverage(page, result);
    if (is_unclear) ilap_hint_more_time(page, result, 2, "halve the interval");
}
