#include "render/text/sentences.h"

#include <math.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "render/text/phrases.h"
#include "render/text/requests.h"
#include "render/text/sweep.h"

/* The ends of an interval that spans this ratio say nothing. */
#define VERY_WIDE 100

ilap_style ilap_style_of_output(const ilap_output_check *output) {
    if (output->verdict == ILAP_DIFFERS) return ILAP_BAD;
    return output->verdict == ILAP_INCOMPARABLE || output->verdict == ILAP_UNCHECKED ? ILAP_CAUTION
                                                                                     : ILAP_PLAIN;
}

const char *ilap_phrase_variant(ilap_arena *arena, const ilap_result *result, const char *name) {
    const char *whole = ilap_phrase_label(arena, ilap_find_variant(result, name));
    ilap_sweep sweep = ilap_find_sweep(arena, result);
    return result->variants.count > ILAP_MOST_SENTENCES + 1 ? ilap_without_model(&sweep, whole)
                                                            : whole;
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

void ilap_say_comparison(ilap_page *page, const ilap_result *result, const char *name,
                         const ilap_speedup *speedup) {
    ilap_arena *arena = page->text.arena;
    const char *baseline = ilap_phrase_variant(arena, result, speedup->baseline);
    ilap_verdict verdict = speedup->verdict;
    name = ilap_phrase_variant(arena, result, name);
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

void ilap_say_lead(ilap_page *page, const ilap_result *result, const ilap_lead *lead) {
    ilap_arena *arena = page->text.arena;
    const ilap_speedup *speedup = &lead->speedup;
    const ilap_variant_result *fastest = ilap_find_variant(result, lead->name);
    if (speedup->verdict == ILAP_FASTER) {
        ilap_say(page, ILAP_GOOD, "%s is the fastest",
                 ilap_phrase_variant(arena, result, lead->name));
        ilap_say(page, ILAP_PLAIN, " in the median, at %s: %sx faster than the next, %s",
                 ilap_format_duration(arena, fastest->latency_ns.median.value),
                 ilap_phrase_ratio(arena, speedup->ratio),
                 ilap_phrase_variant(arena, result, speedup->baseline));
    } else {
        ilap_say(page, ILAP_BOLD, "No clear fastest");
        ilap_say(page, ILAP_PLAIN, " in the median; of the top two, ");
        ilap_say_comparison(page, result, lead->name, speedup);
    }
    if (fastest->output.verdict == ILAP_DIFFERS)
        ilap_say(page, ILAP_BAD, "; the output of %s differs",
                 ilap_phrase_variant(arena, result, lead->name));
    ILAP_SAY_LINE(page, ILAP_PLAIN, ".");
}
