#include "render/text/summary.h"

#include <math.h>

#include "core/base/groups.h"
#include "core/base/text.h"
#include "render/text/measures.h"
#include "render/text/overview.h"
#include "render/text/phrases.h"
#include "render/text/requests.h"

/* A ratio of medians this far outside the speedup's interval is explained. */
#define DISAGREEMENT 1.02

static void say_latency(ilap_page *page, const ilap_result *result,
                        const ilap_variant_result *variant) {
    ilap_say(page, ILAP_PLAIN, "In the median, %s takes ",
             ilap_phrase_variant(page->text.arena, result, variant->name));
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
    ILAP_SAY_LINE(page, ILAP_PLAIN, ".");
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

void ilap_say_doubts(ilap_page *page, const ilap_result *result) {
    ilap_arena *arena = page->text.arena;
    ilap_groups groups = {0};
    ILAP_EACH (variant, &result->variants) {
        const char *doubt = variant->doubt
                                ? ilap_format(arena, "%s, so its time may mislead", variant->doubt)
                            : variant->requests.repeats_are_faster
                                ? "is far faster on a request that it has met before, so its time "
                                  "holds only if yours repeat"
                                : NULL;
        if (ilap_variant_is_ok(variant)) ilap_add_to_group(arena, &groups, doubt, variant->name);
    }
    ILAP_EACH (group, &groups)
        ILAP_SAY_LINE(page, ILAP_CAUTION, "But %s%s %s.", group->names.count > 1 ? "each of " : "",
                      ilap_phrase_few(arena, &group->names), group->text);
}

static void say_each(ilap_page *page, const ilap_result *result) {
    if (result->leads.count && !ilap_has_several_baselines(result) &&
        !ilap_does_unlike_work(page->text.arena, result))
        ilap_say_lead(page, result, result->leads.items);
    ILAP_EACH (variant, &result->variants) {
        ilap_speedup speedup = ilap_like_speedup(variant);
        if (speedup.baseline) {
            ilap_say(page, ILAP_PLAIN, "In the median, ");
            ilap_say_comparison(page, result, variant->name, &speedup);
            ilap_say_output(page, variant);
            ILAP_SAY_LINE(page, ILAP_PLAIN, ".");
            ilap_say_other_stories(page, NULL, &variant->measures);
            say_disagreement(page, result, variant);
        } else if (ilap_variant_is_ok(variant) && !ilap_is_a_baseline(result, variant)) {
            say_latency(page, result, variant);
            ilap_say_other_stories(page, NULL, &variant->measures);
        } else if (variant->output.against && variant->output.verdict != ILAP_MATCH) {
            ilap_say(page, ILAP_PLAIN, "%s is the same model as %s", variant->name,
                     variant->output.against);
            ilap_say_output(page, variant);
            ILAP_SAY_LINE(page, ILAP_PLAIN, ".");
        }
    }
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
    (sentences > ILAP_MOST_SENTENCES ? ilap_say_overview : say_each)(page, result);
    ilap_say_doubts(page, result);
    ilap_hint_coverage(page, result);
    if (is_unclear) ilap_hint_more_time(page, result, 2, "halve the interval");
}
