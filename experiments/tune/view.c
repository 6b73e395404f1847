#include "experiments/tune/view.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/stats/summary.h"
#include "experiments/tune/answer.h"
#include "experiments/tune/changes.h"
#include "experiments/tune/effects.h"
#include "experiments/tune/plots.h"
#include "render/text/phrases.h"
#include "render/text/table.h"

/* On a terminal, without --verbose. */
enum { MOST_LISTED = 40, MOST_REASONS = 8, MOST_NAMED = 3, MOST_VALUES = 6 };

static void say_space(ilap_page *page, const ilap_tune_record *tune) {
    ilap_table t = {.arena = page->text.arena};
    ilap_effects effects = ilap_list_effects(t.arena, tune);
    ILAP_EACH (own, &effects) {
        ilap_strings values = {0};
        ILAP_EACH (effect, &own->values) ILAP_PUSH(t.arena, &values, effect->value);
        ilap_add_text(&t, "setting", own->setting, ILAP_PLAIN);
        ilap_add_text(&t, "values, the default first", ilap_join(t.arena, &values, ", "),
                      ILAP_PLAIN);
        ilap_end_row(&t);
    }
    ilap_say_grid(page, &t.grid);
    if (tune->candidates.count > MOST_LISTED && !page->verbose && !page->markup) {
        ILAP_SAY_LINE(page, ILAP_DIM, "--verbose lists the candidates.");
        return;
    }
    ilap_say_title(page, "Candidates");
    ILAP_EACH (own, &tune->candidates) ILAP_SAY_LINE(page, ILAP_PLAIN, "%s", own->name);
}

/* The values that are nearest to the best, and then a count of the others. */
static const char *phrase_values(ilap_arena *arena, const ilap_tune_record *tune,
                                 const ilap_setting_effects *own, const char **best) {
    size_t count = own->values.count;
    ilap_strings parts = {0};
    ilap_numbers losses = {0};
    ILAP_EACH (effect, &own->values)
        ILAP_PUSH(arena, &losses,
                  isnan(effect->loss) ? 0
                  : effect->is_best   ? INFINITY
                                      : 1 / effect->loss);
    const size_t *order = ilap_rank(arena, losses.items, sizeof *losses.items, count);
    *best = losses.items && losses.items[order[0]] > 0 ? own->values.items[order[0]].value : NULL;
    for (size_t i = *best != NULL; i < ILAP_MIN(count, MOST_VALUES); i++) {
        const ilap_effect *effect = &own->values.items[order[i]];
        ILAP_PUSH(
            arena, &parts,
            ilap_format(arena, "%s: %s", effect->value, ilap_phrase_effect(arena, tune, effect)));
    }
    if (count > MOST_VALUES)
        ILAP_PUSH(arena, &parts, ilap_format(arena, "%zu more", count - MOST_VALUES));
    return ilap_join(arena, &parts, " · ");
}

static void say_effects(ilap_page *page, const ilap_tune_record *tune) {
    ilap_table t = {.arena = page->text.arena};
    ilap_effects effects = ilap_list_effects(t.arena, tune);
    const size_t *order = ILAP_RANK(t.arena, &effects, worst_loss);
    const ilap_candidate *winner = ilap_find_candidate(tune, tune->best);
    for (size_t i = 0; i < effects.count; i++) {
        const ilap_setting_effects *own = &effects.items[order[i]];
        const char *best, *others = phrase_values(t.arena, tune, own, &best);
        ilap_add_text(&t, "setting", own->setting, ILAP_PLAIN);
        bool is_elsewhere = best && winner && !ilap_find_note(&winner->settings, own->setting);
        ilap_add_text(&t, "best",
                      is_elsewhere ? ilap_format(t.arena, "%s, on another engine", best) : best,
                      ILAP_PLAIN);
        ilap_add_text(&t, "the best with each other value, roughly", others, ILAP_PLAIN);
        ilap_end_row(&t);
    }
    ilap_say_grid(page, &t.grid);
}

static void say_candidates(ilap_page *page, const ilap_tune_record *tune, bool only_front) {
    ilap_table t = {.arena = page->text.arena};
    ilap_numbers merits = {0};
    ILAP_EACH (own, &tune->candidates)
        ILAP_PUSH(t.arena, &merits,
                  isnan(ilap_loss_of(tune, own)) ? 0 : 1 / ilap_loss_of(tune, own));
    const size_t *order = ilap_rank(t.arena, merits.items, sizeof *merits.items, merits.count);
    for (size_t i = 0; i < merits.count; i++) {
        const ilap_candidate *own = &tune->candidates.items[order[i]];
        if (!(own->launches > 0) || (only_front && !ilap_is_on_front(tune, own))) continue;
        ilap_add_text(&t, "", ilap_phrase_candidate(t.arena, tune, own),
                      ilap_equal(own->name, tune->best) ? ILAP_BOLD : ILAP_PLAIN);
        ilap_add_time(&t, "median", own->median_ns > 0 ? own->median_ns : NAN);
        ilap_add_figure(
            &t, "items/s",
            own->items_per_second > 0
                ? ilap_phrase_rate(t.arena, (ilap_estimate){own->items_per_second, NAN, NAN})
                : NULL);
        ilap_add_figure(&t, "memory",
                        own->memory_bytes > 0 ? ilap_format_size(t.arena, own->memory_bytes)
                                              : NULL);
        ilap_add_figure(&t, "launches", ilap_format(t.arena, "%.0f", own->launches));
        ilap_add_text(&t, "", ilap_fate_names[own->status], ILAP_DIM);
        ilap_end_row(&t);
    }
    if (!t.grid.count) return;
    ilap_say_title(page, only_front
                             ? "Not plainly bettered in latency, throughput or memory, roughly"
                             : "Each candidate, roughly");
    ilap_say_grid(page, &t.grid);
}

/* Those that are out for one reason are named together. */
static void say_out(ilap_page *page, const ilap_tune_record *tune, bool is_whole) {
    ilap_arena *arena = page->text.arena;
    ilap_strings reasons = {0};
    ILAP_EACH (own, &tune->candidates)
        if (own->status == ILAP_OUT) ilap_push_unique(arena, &reasons, own->reason);
    if (reasons.count) ilap_say_title(page, "Out");
    for (size_t i = 0; i < reasons.count && (is_whole || i < MOST_REASONS); i++) {
        size_t count = 0;
        ILAP_EACH (own, &tune->candidates)
            if (own->status == ILAP_OUT && ilap_equal(own->reason, reasons.items[i]) &&
                (count++ < MOST_NAMED || is_whole))
                ILAP_SAY_LINE(page, ILAP_PLAIN, "%s", own->name);
        if (count > MOST_NAMED && !is_whole)
            ILAP_SAY_LINE(page, ILAP_PLAIN, "and %zu more", count - MOST_NAMED);
        const char *reason = reasons.items[i] ? reasons.items[i] : "";
        ilap_say(page, ILAP_PLAIN, "  ");
        ILAP_SAY_LINE(page, ILAP_CAUTION, "%.*s", (int)strcspn(reason, "\n"), reason);
    }
    if (!is_whole && reasons.count > MOST_REASONS)
        ILAP_SAY_LINE(page, ILAP_DIM, "--verbose has %zu more reasons.",
                      reasons.count - MOST_REASONS);
}

/* Those that would have been better than the answer, the best first. */
static void say_beyond(ilap_page *page, const ilap_tune_record *tune) {
    const ilap_candidate *best = ilap_find_candidate(tune, tune->best);
    ilap_numbers merits = {0};
    ILAP_EACH (own, &tune->candidates) {
        double merit = best ? ilap_distance_of(tune, best) / ilap_distance_of(tune, own) : 0;
        ILAP_PUSH(page->text.arena, &merits,
                  own->status == ILAP_BEYOND_LIMITS && own->reason && merit > 1 ? merit : 0);
    }
    const size_t *order =
        ilap_rank(page->text.arena, merits.items, sizeof *merits.items, merits.count);
    for (size_t i = 0; i < ILAP_MIN(merits.count, MOST_NAMED) && merits.items[order[i]] > 0; i++) {
        const ilap_candidate *own = &tune->candidates.items[order[i]];
        if (!i) ilap_say_title(page, "Better, but beyond a limit");
        ILAP_SAY_LINE(page, ILAP_PLAIN, "%s", own->name);
        ILAP_SAY_LINE(page, ILAP_PLAIN, "  %s", own->reason);
    }
}

static void say_search(ilap_page *page, const ilap_tune_record *tune) {
    ilap_arena *arena = page->text.arena;
    size_t counts[ILAP_UNBEATEN + 1] = {0};
    ilap_strings parts = {0};
    ILAP_EACH (own, &tune->candidates) counts[own->status]++;
    for (int fate = ILAP_UNBEATEN; fate >= 0; fate--)
        if (counts[fate])
            ILAP_PUSH(arena, &parts,
                      ilap_format(arena, "%zu %s", counts[fate], ilap_fate_names[fate]));
    const char *took = ilap_phrase_duration(arena, tune->search_ns);
    ilap_say_title(page, ilap_format(arena, "The search%s%s: %s", took ? ", in " : "",
                                     took ? took : "", ilap_join(arena, &parts, ", ")));
    say_effects(page, tune);
    if (page->verbose || page->markup == ILAP_HTML) say_candidates(page, tune, !page->verbose);
    say_beyond(page, tune);
    say_out(page, tune, page->verbose || page->markup == ILAP_HTML);
}

/* A winner on another goal, or at another batch, can read as slower in the table. */
static void explain_speedup(ilap_page *page, const ilap_result *result) {
    const ilap_tune_record *tune = &result->tune;
    const ilap_variant_result *challenger =
        tune->challenger ? ilap_find_variant(result, tune->challenger) : NULL;
    const char *baseline = challenger ? ilap_baseline_name(challenger) : NULL;
    if (!baseline) return;
    if (!ilap_equal(tune->goal, "median"))
        ILAP_SAY_LINE(page, ILAP_DIM, "The speedup is of one call's median, and the goal is %s.",
                      tune->goal);
    if (!ilap_equal(baseline, result->variants.items[0].name))
        ILAP_SAY_LINE(page, ILAP_DIM,
                      "Its baseline does the same work in a call. The default is the first row.");
}

static void say_tables(ilap_page *page, const ilap_result *result) {
    const ilap_tune_record *tune = &result->tune;
    if (result->variants.count && (page->verbose || page->markup == ILAP_HTML))
        ilap_say_measures(page, result);
    else if (result->variants.count)
        ilap_say_main_table(page, result);
    explain_speedup(page, result);
    if (result->dry_run)
        say_space(page, tune);
    else if (tune->tried > 1)
        say_search(page, tune);
    if (result->skipped.count) ilap_say_title(page, "Not in the space");
    ILAP_EACH (sentence, &result->skipped) ILAP_SAY_LINE(page, ILAP_PLAIN, "%s", *sentence);
}

const ilap_view ilap_tune_view = {
    .title = "Tuning",
    .tables = say_tables,
    .csv =
        {"tune.candidates",
         "candidate=name status reason launches relative median_ns items_per_second memory_bytes"},
    .summary = ilap_say_best,
    .plots = ilap_plot_search,
    .summary_precedes_gate = true,
    .speedup_title = "Medians in the confirming run"};
