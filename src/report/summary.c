#include "report/summary.h"

#include "base/text.h"
#include "report/phrases.h"

#include <math.h>

ilap_style ilap_style_of_speedup(const json_t *speedup) {
    if (ilap_is(speedup, "verdict", "faster")) return ILAP_GOOD;
    if (ilap_is(speedup, "verdict", "slower")) return ILAP_BAD;
    return ilap_is(speedup, "verdict", "same") ? ILAP_BOLD : ILAP_CAUTION;
}

static const char *phrase_change(ilap_arena *arena, double speedup) {
    double factor = speedup < 1 ? 1 / speedup : speedup;
    const char *way = speedup < 1 ? "slower" : "faster";
    if (factor >= 1.5) return ilap_format(arena, "%.1fx %s", factor, way);
    return ilap_format(arena, "%.1f%% %s", 100 * (factor - 1), way);
}

/* The sentence up to its full stop. */
static void say_comparison(ilap_page *page, const json_t *result, const char *name,
                           const json_t *speedup) {
    ilap_arena *arena = page->text.arena;
    const char *baseline = ilap_get_text(speedup, "baseline"),
               *verdict = ilap_get_text(speedup, "verdict");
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
            ilap_say(page, ILAP_PLAIN, ": it was %s, but in one launch",
                     phrase_change(arena, ratio.value));
        else
            ilap_say(page, ILAP_PLAIN, ": between %s and %s", phrase_change(arena, ratio.low),
                     phrase_change(arena, ratio.high));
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
    end_sentence(page);
}

static void say_latency(ilap_page *page, const json_t *variant) {
    ilap_say(page, ILAP_PLAIN, "%s takes ", ilap_get_text(variant, "name"));
    ilap_say(page, ILAP_BOLD, "%s",
             ilap_phrase_duration(page->text.arena, ilap_get_number(variant, "latency_ns.median")));
    ilap_say(page, ILAP_PLAIN, " a call");
    end_sentence(page);
}

static bool is_a_baseline(const json_t *result, const json_t *variant) {
    ILAP_EACH_JSON (other, ilap_get(result, "variants"))
        if (ilap_is(other, "speedup.baseline", ilap_get_text(variant, "name"))) return true;
    return false;
}

void ilap_say_summary(ilap_page *page, const json_t *result) {
    bool unclear = false;
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        const json_t *speedup = ilap_get(variant, "speedup");
        if (speedup) {
            say_comparison(page, result, ilap_get_text(variant, "name"), speedup);
            end_sentence(page);
            unclear |= ilap_is(speedup, "verdict", "unclear");
        } else if (ilap_variant_is_ok(variant) && !is_a_baseline(result, variant)) {
            say_latency(page, variant);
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
