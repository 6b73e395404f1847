#include "report/summary.h"

#include "base/text.h"
#include "report/phrases.h"
#include "result/json.h"

#include <math.h>

ilap_style ilap_style_of_speedup(const json_t *speedup) {
    if (ilap_is(speedup, "verdict", "faster")) return ILAP_GOOD;
    if (ilap_is(speedup, "verdict", "slower")) return ILAP_BAD;
    return ilap_is(speedup, "verdict", "same") ? ILAP_BOLD : ILAP_CAUTION;
}

ilap_style ilap_style_of_output(const json_t *output) {
    if (ilap_is(output, "verdict", "differs")) return ILAP_BAD;
    return ilap_is(output, "verdict", "incomparable") ? ILAP_CAUTION : ILAP_PLAIN;
}

static const char *label(ilap_arena *arena, const json_t *result, const char *name) {
    return ilap_phrase_label(arena, ilap_find_variant(result, name));
}

void ilap_say_output(ilap_page *page, const json_t *variant) {
    const json_t *output = ilap_get(variant, "output");
    ilap_style style = ilap_style_of_output(output);
    const char *figures =
        ilap_phrase_output_figures(page->text.arena, output, "cosine", "largest error");
    if (!output) return;
    double compared = ilap_get_number(output, "compared"),
           unchecked = (double)json_array_size(ilap_get(output, "unchecked"));
    if (unchecked > 0 && compared > 0)
        ilap_say(page, ILAP_CAUTION, "; only %.0f of %.0f outputs could be checked", compared,
                 compared + unchecked);
    if (ilap_is(output, "verdict", "match")) {
        bool is_expected = json_equal(output, ilap_get(variant, "expect"));
        ilap_say(page, ILAP_PLAIN,
                 is_expected ? ", and its output is as expected" : ", and the outputs match");
        return;
    }
    bool comparable = !ilap_is(output, "verdict", "incomparable");
    ilap_say(page, ILAP_PLAIN, style == ILAP_PLAIN ? ", and " : ", but ");
    ilap_say(page, style,
             style == ILAP_PLAIN ? "its output is close"
             : comparable        ? "its output differs"
                                 : "the outputs cannot be compared");
    /* A high cosine would seem to contradict the verdict. */
    double relative_error = ilap_get_number(output, "relative_error");
    if (style == ILAP_BAD && figures && isfinite(relative_error) &&
        ilap_get_number(output, "cosine") >= 0.9)
        figures = ilap_format(page->text.arena, "relative error %.2f, %s", relative_error, figures);
    if (figures || ilap_get(output, "detail"))
        ilap_say(page, ILAP_PLAIN, " (%s)", figures ? figures : ilap_get_text(output, "detail"));
}

/* The sentence up to its full stop. */
static void say_comparison(ilap_page *page, const json_t *result, const char *name,
                           const json_t *speedup) {
    ilap_arena *arena = page->text.arena;
    const char *baseline = label(arena, result, ilap_get_text(speedup, "baseline")),
               *verdict = ilap_get_text(speedup, "verdict");
    name = label(arena, result, name);
    ilap_estimate ratio = ilap_get_estimate(speedup, "value");
    ilap_style style = ilap_style_of_speedup(speedup);
    if (ilap_equal(verdict, "slower"))
        ratio = (ilap_estimate){1 / ratio.value, 1 / ratio.high, 1 / ratio.low};

    if (ilap_equal(verdict, "faster") || ilap_equal(verdict, "slower")) {
        ilap_say(page, ILAP_PLAIN, "%s is ", name);
        ilap_say(page, style, "%sx %s", ilap_phrase_ratio(arena, ratio), verdict);
        ilap_say(page, ILAP_PLAIN, " than %s", baseline);
    } else if (ilap_equal(verdict, "same")) {
        ilap_say(page, ILAP_PLAIN, "%s and %s take ", name, baseline);
        ilap_say(page, style, "the same time");
        ilap_say(page, ILAP_PLAIN, ", to within %g%%",
                 json_number_value(ilap_effective(result, "margin")));
    } else {
        ilap_say(page, ILAP_PLAIN, "%s against %s is ", name, baseline);
        ilap_say(page, style, "unclear");
        if (!ilap_has_interval(ratio))
            ilap_say(page, ILAP_PLAIN, ": there are too few calls for an interval");
        else if (ilap_get_number(speedup, "launches") == 1)
            ilap_say(page, ILAP_PLAIN, ": it was %s in the only launch",
                     ilap_phrase_change(arena, ratio.value));
        else
            ilap_say(page, ILAP_PLAIN, ": between %s and %s", ilap_phrase_change(arena, ratio.low),
                     ilap_phrase_change(arena, ratio.high));
    }
}

static void end_sentence(ilap_page *page) {
    ilap_say(page, ILAP_PLAIN, ".");
    ilap_end_line(page);
}

static void say_lead(ilap_page *page, const json_t *result, const json_t *lead) {
    const json_t *speedup = ilap_get(lead, "speedup");
    const char *interval =
        ilap_phrase_ratio_interval(page->text.arena, ilap_get_estimate(speedup, "value"));
    bool clear = ilap_is(speedup, "verdict", "faster");
    ilap_say(page, ILAP_BOLD,
             clear ? "Fastest against runner-up: " : "No clear fastest; of the top two, ");
    say_comparison(page, result, ilap_get_text(lead, "name"), speedup);
    if (clear && interval) ilap_say(page, ILAP_PLAIN, " %s", interval);
    const json_t *fastest = ilap_find_variant(result, ilap_get_text(lead, "name"));
    if (ilap_is(fastest, "output.verdict", "differs"))
        ilap_say(page, ILAP_BAD, "; its output differs from that of %s",
                 ilap_get_text(fastest, "output.against"));
    end_sentence(page);
}

static void say_latency(ilap_page *page, const json_t *result, const json_t *variant) {
    ilap_say(page, ILAP_PLAIN, "%s takes ",
             label(page->text.arena, result, ilap_get_text(variant, "name")));
    ilap_say(page, ILAP_BOLD, "%s",
             ilap_phrase_duration(page->text.arena, ilap_get_number(variant, "latency_ns.median")));
    double steps = ilap_timed_steps(variant);
    ilap_say(page, ILAP_PLAIN, " a call");
    if (isfinite(steps)) ilap_say(page, ILAP_PLAIN, " at %.0f steps", steps);
    const char *rate = ilap_phrase_rate(
        page->text.arena,
        (ilap_estimate){ilap_get_number(variant, "tokens_per_second.value"), NAN, NAN});
    if (rate) ilap_say(page, ILAP_PLAIN, ", which is %s tokens a second", rate);
    ilap_say_output(page, variant);
    end_sentence(page);
}

/* The speedup pairs calls made together, while a median pools them all. */
static void say_disagreement(ilap_page *page, const json_t *result, const json_t *variant) {
    const json_t *baseline = ilap_find_variant(result, ilap_get_text(variant, "speedup.baseline"));
    double ratio = ilap_get_number(baseline, "latency_ns.median") /
                   ilap_get_number(variant, "latency_ns.median");
    if (!(ratio > 1.02 * ilap_get_number(variant, "speedup.high") ||
          1.02 * ratio < ilap_get_number(variant, "speedup.low")))
        return;
    ilap_say(page, ILAP_DIM,
             "The medians alone give %.2f, since the machine's speed varied; the speedup compares "
             "calls made together.",
             ratio);
    ilap_end_line(page);
}

/* A page opens with its verdict, which a sweep's many sentences would bury. */
static bool say_briefly(ilap_page *page, const json_t *result) {
    enum { MOST_SENTENCES = 4 };
    static const char *const verdicts[] = {"faster", "slower", "same", "unclear"};
    size_t counts[ILAP_COUNT(verdicts)] = {0}, total = 0, differing = 0;
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        for (size_t i = 0; i < ILAP_COUNT(verdicts); i++)
            counts[i] += ilap_is(variant, "speedup.verdict", verdicts[i]);
        total += ilap_get(variant, "speedup") != NULL;
        differing += ilap_is(variant, "output.verdict", "differs");
    }
    if (!page->markup || total <= MOST_SENTENCES) return false;
    ILAP_EACH_JSON (lead, ilap_get(result, "leads")) say_lead(page, result, lead);
    ilap_say(page, ILAP_PLAIN,
             "Against the baseline, %zu faster, %zu slower, %zu the same and %zu unclear",
             counts[0], counts[1], counts[2], counts[3]);
    if (differing) ilap_say(page, ILAP_BAD, "; the outputs of %zu differ", differing);
    end_sentence(page);
    return true;
}

void ilap_say_summary(ilap_page *page, const json_t *result) {
    bool unclear = false;
    if (say_briefly(page, result)) return;
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        const json_t *speedup = ilap_get(variant, "speedup");
        if (speedup) {
            /* The verdict stays last on a terminal, and first on a page. */
            if (!page->markup) say_disagreement(page, result, variant);
            say_comparison(page, result, ilap_get_text(variant, "name"), speedup);
            ilap_say_output(page, variant);
            end_sentence(page);
            if (page->markup) say_disagreement(page, result, variant);
            unclear |= ilap_is(speedup, "verdict", "unclear");
        } else if (ilap_variant_is_ok(variant) && !ilap_is_a_baseline(result, variant)) {
            say_latency(page, result, variant);
        }
    }
    ILAP_EACH_JSON (lead, ilap_get(result, "leads")) say_lead(page, result, lead);
    if (unclear && ilap_is(result, "sampling.stopped_by", "time") &&
        ilap_get_number(result, "sampling.launches") > 1) {
        ilap_say(page, ILAP_DIM, "hint: --time %.0fs would about halve the interval.",
                 ceil(4 * ilap_get_number(result, "sampling.elapsed_ns") / 1e9));
        ilap_end_line(page);
    }
}
