#include "experiments/tune/answer.h"

#include <string.h>

#include "core/base/text.h"
#include "core/base/words.h"
#include "experiments/tune/changes.h"
#include "experiments/tune/race.h"
#include "experiments/tune/space.h"
#include "render/text/measures.h"
#include "render/text/phrases.h"
#include "render/text/summary.h"

static const char *phrase_candidate(ilap_arena *arena, const ilap_tune_record *tune,
                                    const char *name) {
    const ilap_candidate *own = ilap_find_candidate(tune, name);
    return own ? ilap_phrase_candidate(arena, tune, own) : name;
}

/* "its median is 4.1 ms against 5.8 ms: 1.42x faster [1.35, 1.50]" */
static void say_gain(ilap_page *page, const ilap_tune_record *tune) {
    ilap_arena *arena = page->text.arena;
    const ilap_figure *gain = &tune->gain;
    const ilap_figure_change *change = &gain->change;
    if (!change->baseline) {
        ilap_say(page, ILAP_PLAIN, "there were too few calls for its %s", tune->goal);
        return;
    }
    bool is_time = ilap_equal(gain->unit, "ns"), is_faster = change->verdict == ILAP_FASTER;
    ilap_style style = ilap_style_of_verdict(change->verdict);
    ilap_say(page, ILAP_PLAIN, "its %s is %s against %s: ", tune->goal,
             ilap_phrase_value(arena, gain->estimate.value, gain->unit),
             ilap_phrase_value(arena, change->from, gain->unit));
    if (is_time && (is_faster || change->verdict == ILAP_SLOWER)) {
        ilap_estimate factor = is_faster ? ilap_invert(change->ratio) : change->ratio;
        const char *interval = ilap_phrase_ratio_interval(arena, factor);
        ilap_say(page, style, "%sx %s", ilap_phrase_ratio(arena, factor),
                 ilap_verdict_names[change->verdict]);
        if (interval) ilap_say(page, ILAP_PLAIN, " %s", interval);
        return;
    }
    if (!ilap_has_interval(change->ratio)) {
        ilap_say(page, ILAP_CAUTION, "there were too few calls to be sure");
        return;
    }
    ilap_say(page, style, "%s", ilap_phrase_figure(arena, change->ratio, "ratio"));
    if (!is_faster)
        ilap_say(page, ILAP_PLAIN, ", which is %s%s", change->verdict == ILAP_SAME ? "the " : "",
                 ilap_change_verdict_names[change->verdict]);
}

static void say_output(ilap_page *page, const ilap_result *result,
                       const ilap_variant_result *best) {
    const ilap_output_check *output = &best->output;
    if (output->against) {
        const char *placement = ilap_phrase_placement(page->text.arena, best);
        if (placement)
            ilap_say(page, ILAP_PLAIN, "It ran on %s", placement);
        else
            ilap_say(page, ILAP_PLAIN, "No call failed");
        ilap_say_output(page, best);
        ILAP_SAY_LINE(page, ILAP_PLAIN, ".");
    } else if (!ilap_equal(best->test, result->variants.items[0].test)) {
        ILAP_SAY_LINE(page, ILAP_PLAIN,
                      "Its calls hold other work, so its outputs were not compared.");
    }
    if (output->against && output->verdict == ILAP_CLOSE &&
        !(output->relative_error < ILAP_ROUNDING_ERROR))
        ILAP_SAY_LINE(page, ILAP_CAUTION,
                      "Check its accuracy, or tighten the search with --min-cosine or --limit "
                      "output=match.");
}

static const char *phrase_flags(ilap_arena *arena, const ilap_notes *profile) {
    ilap_strings words = {0};
    ILAP_EACH (entry, profile) {
        ilap_strings parts = ilap_split(arena, entry->name, '.');
        const ilap_setting *setting = ilap_setting_named(parts.items[0]);
        const char *flag = ilap_replace_char(arena, parts.items[0], '_', '-');
        if (setting && !setting->placeholder) {
            ILAP_PUSH(
                arena, &words,
                ilap_format(arena, "--%s%s", ilap_equal(entry->text, "true") ? "" : "no-", flag));
            continue;
        }
        ILAP_PUSH(arena, &words, ilap_format(arena, "--%s", flag));
        ILAP_PUSH(arena, &words,
                  parts.count == 1
                      ? entry->text
                      : ilap_format(arena, "%s=%s", entry->name + strlen(flag) + 1, entry->text));
    }
    return ilap_quote_words(arena, &words);
}

/* An engine that is the user's own code has no API but its parameters. */
static void say_lines(ilap_page *page, const ilap_tune_record *tune) {
    const char *flags = phrase_flags(page->text.arena, &tune->profile);
    if (!tune->profile.count) return;
    ilap_end_line(page);
    if (tune->code.count)
        ilap_say_code(page, tune->language ? tune->language : "", &tune->code);
    else
        ilap_say_code(page, "sh", &(ilap_strings){&flags, 1, 0});
}

/* Where it is surely worse than the default. A larger batch surely takes longer. */
static void say_costs(ilap_page *page, const ilap_result *result, const ilap_variant_result *best) {
    static const char *const names[] = {"median", "mean", "p99", "memory"};
    const ilap_variant_result *usual = result->variants.items;
    ilap_arena *arena = page->text.arena;
    ilap_strings costs = {0};
    for (size_t i = 0; i < ILAP_COUNT(names); i++) {
        const ilap_figure *own = ilap_find_figure(&best->measures, names[i]),
                          *theirs = ilap_find_figure(&usual->measures, names[i]);
        if (!own || !theirs || ilap_equal(names[i], result->tune.goal) ||
            (ilap_equal(names[i], "mean") && !ilap_equal(result->tune.goal, "median")))
            continue;
        if (ilap_equal(own->change.baseline, usual->name)
                ? own->change.verdict == ILAP_SLOWER
                : own->estimate.low > theirs->estimate.high)
            ILAP_PUSH(arena, &costs,
                      ilap_format(arena, "its %s is %s against %s", names[i],
                                  ilap_phrase_value(arena, own->estimate.value, own->unit),
                                  ilap_phrase_value(arena, theirs->estimate.value, own->unit)));
    }
    if (costs.count) ILAP_SAY_LINE(page, ILAP_PLAIN, "But %s.", ilap_join(arena, &costs, ", and "));
}

/* `own` may be NULL. */
static void say_replaced(ilap_page *page, const ilap_tune_record *tune, const ilap_candidate *own) {
    ilap_strings words = {0};
    ILAP_EACH (usual, &tune->candidates.items[0].settings) {
        const char *value = own ? ilap_find_note(&own->settings, usual->name) : NULL;
        if (value && !ilap_equal(value, usual->text) && !ilap_equal(usual->text, ILAP_UNSET))
            ILAP_PUSH(page->text.arena, &words,
                      ilap_format(page->text.arena, "%s=%s", usual->name, usual->text));
    }
    if (words.count)
        ILAP_SAY_LINE(page, ILAP_DIM, "The default has %s.",
                      ilap_join(page->text.arena, &words, " "));
}

static void say_winner(ilap_page *page, const ilap_result *result,
                       const ilap_variant_result *best) {
    const ilap_tune_record *tune = &result->tune;
    const ilap_candidate *usual = tune->candidates.items;
    ilap_say(page, ILAP_PLAIN, "Best: ");
    ILAP_SAY_LINE(page, ILAP_BOLD, "%s", phrase_candidate(page->text.arena, tune, best->name));
    say_replaced(page, tune, ilap_find_candidate(tune, best->name));
    ilap_say(page, ILAP_PLAIN, "Beside the default, ");
    say_gain(page, tune);
    ILAP_SAY_LINE(page, ILAP_PLAIN, ".");
    say_costs(page, result, best);
    ilap_say_doubts(page, result);
    if (usual->status == ILAP_BEYOND_LIMITS && usual->reason)
        ILAP_SAY_LINE(page, ILAP_PLAIN, "The default is beyond a limit: %s.", usual->reason);
    else if (tune->gain.change.verdict != ILAP_FASTER)
        ILAP_SAY_LINE(page, ILAP_PLAIN, "It surely holds the limits, and the default may not.");
    say_output(page, result, best);
    if (!ilap_equal(best->model.path, result->variants.items[0].model.path))
        ILAP_SAY_LINE(page, ILAP_DIM, "It is another model's file, which a profile does not name.");
}

static void say_challenger(ilap_page *page, const ilap_result *result, const char *label) {
    const ilap_tune_record *tune = &result->tune;
    const ilap_candidate *own = ilap_find_candidate(tune, tune->challenger);
    if (!own) return;
    ILAP_SAY_LINE(page, ILAP_PLAIN, "%s %s.", label,
                  phrase_candidate(page->text.arena, tune, own->name));
    ilap_say(page, ILAP_PLAIN, "Beside the default, ");
    say_gain(page, tune);
    ILAP_SAY_LINE(page, ILAP_PLAIN, ".");
    if (own->status == ILAP_BEYOND_LIMITS && own->reason)
        ILAP_SAY_LINE(page, ILAP_PLAIN, "It is beyond a limit: %s.", own->reason);
}

static const char *why_keep_default(const ilap_tune_record *tune) {
    if (tune->challenger)
        return ilap_has_interval(tune->gain.change.ratio)
                   ? "nothing surely beats it"
                   : "the time was too short to confirm another";
    ILAP_EACH (other, &tune->candidates)
        if (other != tune->candidates.items && other->status != ILAP_OUT &&
            other->status != ILAP_BEYOND_LIMITS)
            return "the time ran out before a sound candidate was found and confirmed";
    return "no other candidate was sound and within the limits";
}

static void say_default(ilap_page *page, const ilap_result *result) {
    const ilap_tune_record *tune = &result->tune;
    ilap_say(page, ILAP_BOLD, "Keep the default");
    ILAP_SAY_LINE(page, ILAP_PLAIN, ": %s.", why_keep_default(tune));
    say_challenger(page, result, "The best of the others was");
    if (tune->gain.change.verdict == ILAP_UNCLEAR && ilap_has_interval(tune->gain.change.ratio) &&
        !ilap_has_warning(result, "few_launches"))
        ilap_hint_more_time(page, result, 2, "halve the interval");
}

static void say_interrupted(ilap_page *page, const ilap_tune_record *tune) {
    ilap_say(page, ILAP_CAUTION, "Interrupted");
    ILAP_SAY_LINE(page, ILAP_PLAIN, " after %.0f of %zu candidates, so no gain is claimed.",
                  tune->tried, tune->candidates.count);
    if (!tune->leader) return;
    ilap_say(page, ILAP_PLAIN, "Leading, and not confirmed: ");
    ILAP_SAY_LINE(page, ILAP_BOLD, "%s", phrase_candidate(page->text.arena, tune, tune->leader));
}

void ilap_say_best(ilap_page *page, const ilap_result *result) {
    const ilap_tune_record *tune = &result->tune;
    const ilap_variant_result *best = tune->best ? ilap_find_variant(result, tune->best) : NULL;
    if (!tune->candidates.count) return;
    if (result->dry_run) {
        ILAP_SAY_LINE(
            page, ILAP_PLAIN, "%zu candidates for the best %s, in up to %s%s.",
            tune->candidates.count, tune->goal,
            ilap_phrase_duration(page->text.arena, tune->budget_ns),
            ilap_find_setting(&result->settings, "time")->name ? "" : " unless the model is slow");
    } else if (ilap_stopped_by(result, "interrupt")) {
        say_interrupted(page, tune);
    } else if (best == result->variants.items && best) {
        say_default(page, result);
    } else if (best) {
        say_winner(page, result, best);
    } else if (result->variants.count && ilap_variant_is_ok(result->variants.items)) {
        ILAP_SAY_LINE(page, ILAP_BAD, "No candidate that was tried holds the limits.");
        say_challenger(page, result, "The nearest of the others was");
    } else {
        ilap_say(page, ILAP_BAD, "The default failed");
        ILAP_SAY_LINE(page, ILAP_PLAIN, ", so there is nothing to check a candidate against.");
        ILAP_SAY_LINE(
            page, ILAP_DIM,
            "It has the first value of each list, unless the setting's own default is there.");
    }
    say_lines(page, tune);
}
