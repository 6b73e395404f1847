#include "render/text/summary.h"

#include <math.h>

#include "core/base/text.h"
#include "render/text/measures.h"
#include "render/text/phrases.h"
#include "render/text/requests.h"

/* A ratio of medians this far outside the speedup's interval is explained. */
#define DISAGREEMENT 1.02

ilap_style ilap_style_of_output(const ilap_output_check *output) {
    if (output->verdict == ILAP_DIFFERS) return ILAP_BAD;
    return output->verdict == ILAP_INCOMPARABLE || output->verdict == ILAP_UNCHECKED ? ILAP_CAUTION
                                                                                     : ILAP_PLAIN;
}

static const char *label(ilap_arena *arena, const ilap_result *result, const char *name) {
    return ilap_phrase_label(arena, ilap_find_variant(result, name));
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
    const ilap_speedup *speedup = &lead->speedup;
    const char *interval = ilap_phrase_ratio_interval(page->text.arena, speedup->ratio);
    bool clear = speedup->verdict == ILAP_FASTER;
    ilap_say(page, ILAP_BOLD,
             clear ? "Fastest against runner-up: " : "No clear fastest; of the top two, ");
    say_comparison(page, result, lead->name, speedup);
    if (clear && interval) ilap_say(page, ILAP_PLAIN, " %s", interval);
    const ilap_variant_result *fastest = ilap_find_variant(result, lead->name);
    if (fastest->output.verdict == ILAP_DIFFERS)
        ilap_say(page, ILAP_BAD, "; its output differs from that of %s", fastest->output.against);
    end_sentence(page);
}

/* Across the points of a sweep over several models, the fastest would be of unlike things. */
static void say_leads(ilap_page *page, const ilap_result *result) {
    if (ilap_has_several_baselines(result)) return;
    ILAP_EACH (lead, &result->leads) say_lead(page, result, lead);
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

/* A page opens with its verdict, which a sweep's many sentences would bury. */
static bool say_briefly(ilap_page *page, const ilap_result *result) {
    enum { MOST_SENTENCES = 4 };
    size_t counts[ILAP_SLOWER + 1] = {0}, total = 0, differing = 0;
    ILAP_EACH (variant, &result->variants) {
        ilap_speedup speedup = ilap_like_speedup(variant);
        counts[speedup.verdict] += speedup.baseline != NULL;
        total += speedup.baseline != NULL;
        differing += variant->output.verdict == ILAP_DIFFERS;
    }
    if (!page->markup || total <= MOST_SENTENCES) return false;
    say_leads(page, result);
    ilap_say(page, ILAP_PLAIN,
             "Against the baseline's median, %zu faster, %zu slower, %zu the same and %zu unclear",
             counts[ILAP_FASTER], counts[ILAP_SLOWER], counts[ILAP_SAME], counts[ILAP_UNCLEAR]);
    if (differing) ilap_say(page, ILAP_BAD, "; the outputs of %zu differ", differing);
    end_sentence(page);
    ILAP_EACH (variant, &result->variants)
        if (ilap_baseline_name(variant))
            ilap_say_other_stories(page, variant->name, &variant->measures);
    return true;
}

static void say_doubts(ilap_page *page, const ilap_result *result) {
    ILAP_EACH (variant, &result->variants)
        if (variant->doubt && ilap_variant_is_ok(variant))
            ILAP_SAY_LINE(page, ILAP_CAUTION, "But %s %s, so its time may mislead.", variant->name,
                          variant->doubt);
}

static void say_each(ilap_page *page, const ilap_result *result) {
    bool unclear = false;
    ILAP_EACH (variant, &result->variants) {
        ilap_speedup speedup = ilap_like_speedup(variant);
        if (speedup.baseline) {
            /* The verdict stays last on a terminal, and first on a page. */
            if (!page->markup) say_disagreement(page, result, variant);
            ilap_say(page, ILAP_PLAIN, "In the median, ");
            say_comparison(page, result, variant->name, &speedup);
            ilap_say_output(page, variant);
            end_sentence(page);
            ilap_say_other_stories(page, NULL, &variant->measures);
            if (page->markup) say_disagreement(page, result, variant);
            unclear |= speedup.verdict == ILAP_UNCLEAR;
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
    say_leads(page, result);
    ilap_hint_coverage(page, result);
    if (unclear && ilap_stopped_by(result, "time") && result->sampling.launches > 1)
        ILAP_SAY_LINE(page, ILAP_DIM, "hint: --time %.0fs would about halve the interval.",
                      ceil(4 * result->sampling.elapsed_ns / 1e9));
}

void ilap_say_summary(ilap_page *page, const ilap_result *result) {
    if (!say_briefly(page, result)) say_each(page, result);
    say_doubts(page, result);
}
