#include "experiments/phases/changes.h"

#include <math.h>

#include "core/base/text.h"
#include "render/html/comparisons.h"
#include "render/text/grid.h"
#include "render/text/phrases.h"

/* A mean's change is news if it is surely this many times the median's. */
#define FAR_APART 1.5
/* So is a share that moved this far, though nothing is sure. */
#define NOTABLE_SHIFT 0.15

typedef enum { MEDIAN, MEAN } statistic;
static const char *const statistic_names[] = {"median", "mean"};

const char *ilap_phrase_phase(ilap_arena *arena, const ilap_phase_id *id) {
    return ilap_format(arena, "%*s%s%s", 2 * (int)id->within.count, "",
                       id->kind == ILAP_MARK ? "◆ " : "", id->name);
}

ilap_style ilap_style_of_phase(const ilap_phase_id *id) {
    return id->kind == ILAP_GAP ? ILAP_DIM : ILAP_PLAIN;
}

static const ilap_change *change_in(const ilap_phase_change *phase, statistic which) {
    return which == MEAN ? &phase->mean : &phase->change;
}

static bool is_sure(const ilap_change *change) {
    return isfinite(change->change_ns.value) &&
           (change->verdict == ILAP_FASTER || change->verdict == ILAP_SLOWER);
}

static bool mean_is_news(const ilap_phase_change *phase) {
    ilap_estimate mean = phase->mean.change_ns, median = phase->change.change_ns;
    if (!is_sure(&phase->mean) || phase->id.kind == ILAP_MARK) return false;
    return mean.value > 0 ? mean.low > FAR_APART * fmax(median.high, 0)
                          : mean.high < FAR_APART * fmin(median.low, 0);
}

static statistic last_shown(const ilap_variant_result *variant) {
    ILAP_EACH (phase, &ilap_phases_of(variant)->phase_changes)
        if (mean_is_news(phase)) return MEAN;
    return MEDIAN;
}

static void say_table(ilap_page *page, const ilap_variant_result *variant, statistic which) {
    ilap_table t = {.arena = page->text.arena};
    ILAP_EACH (phase, &ilap_phases_of(variant)->phase_changes) {
        /* One that only the baseline has comes last, away from the phase that it lies within. */
        const ilap_strings *within = &phase->id.within;
        const char *outer =
            phase->change.ns == 0 && within->count ? within->items[within->count - 1] : NULL;
        ilap_add_text(&t, "",
                      outer ? ilap_format(t.arena, "%s, in %s", phase->id.name, outer)
                            : ilap_phrase_phase(t.arena, &phase->id),
                      ilap_style_of_phase(&phase->id));
        ilap_add_change(&t, variant, change_in(phase, which));
        ilap_end_row(&t);
    }
    if (!t.grid.count) return;
    ilap_say_title(page, ilap_format(t.arena, "%s against %s, in the %s", variant->name,
                                     ilap_baseline_name(variant), statistic_names[which]));
    ilap_say_grid(page, &t.grid);
}

void ilap_say_phase_changes(ilap_page *page, const ilap_variant_result *variant) {
    for (statistic which = MEDIAN; which <= last_shown(variant); which++)
        say_table(page, variant, which);
}

void ilap_plot_phase_changes(ilap_buffer *out, const ilap_variant_result *variant) {
    for (statistic which = MEDIAN; which <= last_shown(variant); which++) {
        ilap_labelled_changes changes = {0};
        ILAP_EACH (phase, &ilap_phases_of(variant)->phase_changes) {
            const char *within = ilap_phrase_list(out->arena, &phase->id.within, " › ");
            ILAP_PUSH(out->arena, &changes,
                      {within ? ilap_format(out->arena, "%s › %s", within, phase->id.name)
                              : phase->id.name,
                       *change_in(phase, which)});
        }
        ilap_plot_changes(out, variant, which == MEAN ? "phase, in the mean" : "phase", &changes);
    }
}

static const char *phrase_place(ilap_arena *arena, const ilap_phase_id *id) {
    return id->kind == ILAP_GAP ? ilap_format(arena, "the gap '%s'", id->name) : id->name;
}

/* NULL if none is sure. */
static const ilap_phase_change *largest_change(const ilap_variant_result *variant,
                                               statistic which) {
    const ilap_phase_change *largest = NULL;
    ILAP_EACH (phase, &ilap_phases_of(variant)->phase_changes) {
        const ilap_change *change = change_in(phase, which);
        /* An inner phase that has nearly all of its parent's change is the better answer. */
        double weight = phase->id.within.items ? 1.1 : 1;
        if (is_sure(change) && phase->id.kind != ILAP_MARK &&
            (!largest || weight * fabs(change->change_ns.value) >
                             fabs(change_in(largest, which)->change_ns.value)))
            largest = phase;
    }
    return largest;
}

static double share_in(const ilap_variant_result *variant, const ilap_phase_id *id) {
    ILAP_EACH (phase, &ilap_phases_of(variant)->phases)
        if (ilap_is_same_phase(&phase->id, id)) return phase->share;
    return 0;
}

static void say_no_change(ilap_page *page, const ilap_variant_result *variant,
                          const ilap_variant_result *baseline) {
    ilap_arena *arena = page->text.arena;
    const ilap_phase_id *risen = NULL;
    double most = NOTABLE_SHIFT;
    ILAP_EACH (phase, &ilap_phases_of(variant)->phase_changes) {
        double rise = baseline ? share_in(variant, &phase->id) - share_in(baseline, &phase->id) : 0;
        if (rise > most) risen = &phase->id, most = rise;
    }
    if (!risen) {
        ilap_say(page, ILAP_PLAIN, "no phase has clearly changed");
        return;
    }
    ilap_say(page, ILAP_PLAIN, "the share of ");
    ilap_say(page, ILAP_BOLD, "%s", phrase_place(arena, risen));
    ilap_say(page, ILAP_PLAIN, " rose from %s to %s, but more launches would be needed to be sure",
             ilap_phrase_share(arena, share_in(baseline, risen)),
             ilap_phrase_share(arena, share_in(variant, risen)));
}

void ilap_say_changed_phase(ilap_page *page, const ilap_result *result,
                            const ilap_variant_result *variant) {
    bool has_said = false;
    ilap_say(page, ILAP_PLAIN, "%s: ", variant->name);
    for (statistic which = MEDIAN; which <= MEAN; which++) {
        const ilap_phase_change *largest = largest_change(variant, which);
        if (!largest || (has_said && !mean_is_news(largest))) continue;
        ilap_say(page, ILAP_PLAIN, "%sin the %s, the largest change is in ", has_said ? "; " : "",
                 statistic_names[which]);
        ilap_say(page, ILAP_BOLD, "%s", phrase_place(page->text.arena, &largest->id));
        ilap_say(page, ILAP_PLAIN, ", %s",
                 ilap_phrase_time(page->text.arena, change_in(largest, which)->change_ns, true));
        has_said = true;
    }
    if (!has_said) say_no_change(page, variant, ilap_find_baseline(result, variant));
    ILAP_SAY_LINE(page, ILAP_PLAIN, ".");
}
