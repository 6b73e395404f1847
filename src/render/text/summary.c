#include "render/text/summary.h"

#include <math.h>

#include "core/base/text.h"
#include "render/text/phrases.h"

/* A ratio of medians this far outside the speedup's interval is explained. */
#define DISAGREEMENT 1.02

ilap_style ilap_style_of_verdict(ilap_verdict verdict) {
    static const ilap_style styles[] = {[ILAP_UNCLEAR] = ILAP_CAUTION,
                                        [ILAP_SAME] = ILAP_BOLD,
                                        [ILAP_FASTER] = ILAP_GOOD,
                                        [ILAP_SLOWER] = ILAP_BAD};
    return styles[verdict];
}

ilap_style ilap_style_of_output(const ilap_output_check *output) {
    if (output->verdict == ILAP_DIFFERS) return ILAP_BAD;
    return output->verdict == ILAP_INCOMPARABLE ? ILAP_CAUTION : ILAP_PLAIN;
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
    if (unchecked > 0 && compared > 0)
        ilap_say(page, ILAP_CAUTION, "; only %.0f of %.0f outputs could be checked", compared,
                 compared + unchecked);
    if (output->verdict == ILAP_MATCH) {
        bool is_expected = ilap_equal(output->against, variant->expect.against);
        ilap_say(page, ILAP_PLAIN,
                 is_expected ? ", and its output is as expected" : ", and the outputs match");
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

static void say_latency(ilap_page *page, const ilap_result *result,
                        const ilap_variant_result *variant) {
    ilap_say(page, ILAP_PLAIN, "%s takes ", label(page->text.arena, result, variant->name));
    ilap_say(page, ILAP_BOLD, "%s",
             ilap_phrase_duration(page->text.arena, variant->latency_ns.median.value));
    double steps = ilap_timed_steps(variant);
    ilap_say(page, ILAP_PLAIN, " a call");
    if (isfinite(steps)) ilap_say(page, ILAP_PLAIN, " at %.0f steps", steps);
    const char *rate = ilap_phrase_rate(
        page->text.arena, (ilap_estimate){variant->tokens_per_second.value, NAN, NAN});
    if (rate) ilap_say(page, ILAP_PLAIN, ", which is %s tokens a second", rate);
    ilap_say_output(page, variant);
    end_sentence(page);
}

/* The speedup pairs calls made together, while a median pools them all. */
static void say_disagreement(ilap_page *page, const ilap_result *result,
                             const ilap_variant_result *variant) {
    const ilap_variant_result *baseline = ilap_find_variant(result, variant->speedup.baseline);
    double ratio = baseline->latency_ns.median.value / variant->latency_ns.median.value;
    if (!(ratio > DISAGREEMENT * variant->speedup.ratio.high ||
          DISAGREEMENT * ratio < variant->speedup.ratio.low))
        return;
    ILAP_SAY_LINE(
        page, ILAP_DIM,
        "The medians alone give %.2f, since the machine's speed varied; the speedup compares "
        "calls made together.",
        ratio);
}

/* A page opens with its verdict, which a sweep's many sentences would bury. */
static bool say_briefly(ilap_page *page, const ilap_result *result) {
    enum { MOST_SENTENCES = 4 };
    size_t counts[ILAP_SLOWER + 1] = {0}, total = 0, differing = 0;
    ILAP_EACH (variant, &result->variants) {
        counts[variant->speedup.verdict] += variant->speedup.baseline != NULL;
        total += variant->speedup.baseline != NULL;
        differing += variant->output.verdict == ILAP_DIFFERS;
    }
    if (!page->markup || total <= MOST_SENTENCES) return false;
    ILAP_EACH (lead, &result->leads) say_lead(page, result, lead);
    ilap_say(page, ILAP_PLAIN,
             "Against the baseline, %zu faster, %zu slower, %zu the same and %zu unclear",
             counts[ILAP_FASTER], counts[ILAP_SLOWER], counts[ILAP_SAME], counts[ILAP_UNCLEAR]);
    if (differing) ilap_say(page, ILAP_BAD, "; the outputs of %zu differ", differing);
    end_sentence(page);
    return true;
}

void ilap_say_summary(ilap_page *page, const ilap_result *result) {
    bool unclear = false;
    if (say_briefly(page, result)) return;
    ILAP_EACH (variant, &result->variants) {
        const ilap_speedup *speedup = &variant->speedup;
        if (speedup->baseline) {
            /* The verdict stays last on a terminal, and first on a page. */
            if (!page->markup) say_disagreement(page, result, variant);
            say_comparison(page, result, variant->name, speedup);
            ilap_say_output(page, variant);
            end_sentence(page);
            if (page->markup) say_disagreement(page, result, variant);
            unclear |= speedup->verdict == ILAP_UNCLEAR;
        } else if (ilap_variant_is_ok(variant) && !ilap_is_a_baseline(result, variant)) {
            say_latency(page, result, variant);
        }
    }
    ILAP_EACH (lead, &result->leads) say_lead(page, result, lead);
    if (unclear && ilap_stopped_by(result, "time") && result->sampling.launches > 1)
        ILAP_SAY_LINE(page, ILAP_DIM, "hint: --time %.0fs would about halve the interval.",
                      ceil(4 * result->sampling.elapsed_ns / 1e9));
}

static void say_check(ilap_page *page, const ilap_gate_check *check) {
    ilap_arena *arena = page->text.arena;
    ilap_estimate slowdown = check->slowdown;
    ilap_say(page, ILAP_PLAIN, "  %s, %s: ", check->name, check->measure);
    const char *least = ilap_phrase_change(arena, 1 / slowdown.low),
               *most = ilap_phrase_change(arena, 1 / slowdown.high);
    if (ilap_has_interval(slowdown))
        ilap_say(page, ILAP_PLAIN, "%s%s.",
                 ilap_equal(least, most) ? least
                                         : ilap_format(arena, "between %s and %s", least, most),
                 check->one_launch ? ", allowing for the spread that one launch cannot see" : "");
    else
        ilap_say(page, ILAP_PLAIN,
                 isnan(slowdown.value) ? "it could not be compared."
                                       : "there are too few calls for an interval.");
    ilap_end_line(page);
}

void ilap_say_gate(ilap_page *page, const ilap_result *result) {
    const ilap_gate *gate = &result->gate;
    double limit = gate->limit_percent;
    if (isnan(limit)) return;
    if (gate->verdict == ILAP_GATE_PASS) {
        ilap_say(page, ILAP_GOOD, "The gate passed");
        ilap_say(page, ILAP_PLAIN, ": a slowdown above %g%% is ruled out.", limit);
    } else if (gate->verdict == ILAP_GATE_FAIL) {
        ilap_say(page, ILAP_BAD, "The gate failed");
        ilap_say(page, ILAP_PLAIN, ": there is a slowdown above %g%%.", limit);
    } else if (ilap_equal(ilap_outcome_of(result), "failed")) {
        ilap_say(page, ILAP_BAD, "The gate did not pass");
        ILAP_SAY_LINE(page, ILAP_PLAIN, ": a variant failed.");
        return;
    } else if (!gate->checks.items) {
        ilap_say(page, ILAP_CAUTION, "The gate could not decide");
        ilap_say(page, ILAP_PLAIN,
                 ": there is no comparison here. 'inferlap diff' compares two results.");
    } else {
        ilap_say(page, ILAP_CAUTION, "The gate could not decide");
        ilap_say(page, ILAP_PLAIN, ": a slowdown above %g%% is neither shown nor ruled out.",
                 limit);
    }
    ilap_end_line(page);
    ILAP_EACH (check, &gate->checks)
        if (check->verdict != ILAP_GATE_PASS && check->verdict == gate->verdict)
            say_check(page, check);
}
