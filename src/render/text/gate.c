#include "render/text/gate.h"

#include <math.h>
#include <string.h>

#include "core/base/groups.h"
#include "core/base/text.h"
#include "measures/precision.h"
#include "render/text/grid.h"
#include "render/text/measures.h"
#include "render/text/phrases.h"

#define ONE_LAUNCH "allowing for the spread that one launch cannot see"

static const ilap_style styles[] = {[ILAP_GATE_PASS] = ILAP_GOOD,
                                    [ILAP_GATE_FAIL] = ILAP_BAD,
                                    [ILAP_GATE_UNDECIDED] = ILAP_CAUTION,
                                    [ILAP_GATE_UNCHECKED] = ILAP_BAD};

static const char *phrase_limit(ilap_arena *arena, const ilap_gate_check *check) {
    bool is_point = strchr(check->measure, ' ');
    return is_point ? ilap_format(arena, "median=%s (%s)", check->limit, check->measure)
                    : ilap_format(arena, "%s=%s", check->measure, check->limit);
}

/* "2.01 ms → 40.0 ms", for a limit on a change; NULL where the result does not have them. */
static const char *phrase_amounts(ilap_arena *arena, const ilap_result *result,
                                  const ilap_gate_check *check) {
    ilap_named_figures all = ilap_list_figures(arena, result);
    ILAP_EACH (own, &all) {
        const ilap_figure *figure = ilap_find_figure(own->figures, check->measure);
        if (figure && ilap_equal(own->name, check->name) && isfinite(figure->change.from) &&
            ilap_equal(check->unit, "ratio") && figure->change.ratio.value == check->figure.value)
            return ilap_format(arena, "%s → %s",
                               ilap_phrase_value(arena, figure->change.from, figure->unit),
                               ilap_phrase_value(arena, figure->estimate.value, figure->unit));
    }
    return NULL;
}

/* Why a figure does not settle its limit, or is wider than it was measured; NULL if all is plain.
 */
static const char *phrase_remark(const ilap_gate_check *check) {
    if (check->detail) return check->detail;
    if (isnan(check->figure.value)) return "too few calls to bound it on both sides";
    if (!ilap_has_interval(check->figure)) return "too few launches for an interval";
    return check->one_launch ? ONE_LAUNCH : NULL;
}

void ilap_say_limits(ilap_page *page, const ilap_result *result) {
    enum { MOST_ROWS = 12 };
    ilap_table t = {.arena = page->text.arena};
    ilap_groups remarks = {0};
    size_t passes_left_out = 0;
    bool names_baseline = ilap_has_several_baselines(result) || result->series.items,
         is_brief = result->gate.checks.count > MOST_ROWS && !ilap_shows_detail(page);
    ILAP_EACH (check, &result->gate.checks) {
        if (!check->limit) continue;
        if (is_brief && check->verdict == ILAP_GATE_PASS) {
            passes_left_out++;
            continue;
        }
        const char *figure = ilap_phrase_figure(t.arena, check->figure, check->unit),
                   *limit = phrase_limit(t.arena, check);
        ilap_add_text(&t, "limit", limit, ILAP_PLAIN);
        ilap_add_text(&t, "", check->name, ILAP_PLAIN);
        ilap_set_need(&t, ILAP_NAMES_ROW);
        ilap_add_text(&t, "figure",
                      figure          ? figure
                      : check->detail ? check->detail
                                      : "too few calls",
                      ILAP_PLAIN);
        ilap_add_text(&t, "", ilap_gate_verdict_names[check->verdict], styles[check->verdict]);
        ilap_add_text(&t, "", phrase_amounts(t.arena, result, check), ILAP_PLAIN);
        ilap_set_need(&t, ILAP_USEFUL);
        ilap_add_text(&t, "against", names_baseline ? check->baseline : NULL, ILAP_DIM);
        ilap_set_need(&t, ILAP_IF_ROOM);
        ilap_end_row(&t);
        if (figure)
            ilap_add_to_group(t.arena, &remarks, phrase_remark(check),
                              *check->name ? ilap_format(t.arena, "%s for %s", limit, check->name)
                                           : limit);
    }
    ilap_say_table(page, &t);
    ILAP_EACH (remark, &remarks) {
        bool is_of_all = remark->names.count + 1 == t.grid.count;
        ilap_say_label(page, ILAP_DIM,
                       is_of_all ? "note" : ilap_phrase_few(t.arena, &remark->names));
        ILAP_SAY_LINE(page, ILAP_DIM, "%s", remark->text);
    }
    if (passes_left_out)
        ILAP_SAY_LINE(page, ILAP_DIM, "--verbose lists the %zu check%s that passed.",
                      passes_left_out, ilap_plural(passes_left_out));
}

static void say_slowdown(ilap_page *page, const ilap_gate_check *check) {
    ilap_arena *arena = page->text.arena;
    ilap_estimate slowdown = check->slowdown;
    ilap_say(page, ILAP_PLAIN, "  %s%s%s: ", check->name, *check->name ? ", " : "", check->measure);
    const char *least = ilap_phrase_change(arena, 1 / slowdown.low),
               *most = ilap_phrase_change(arena, 1 / slowdown.high);
    if (check->detail)
        ilap_say(page, ILAP_PLAIN, "%s.", check->detail);
    else if (ilap_has_interval(slowdown))
        ilap_say(page, ILAP_PLAIN, "%s%s.",
                 ilap_equal(least, most) ? least
                                         : ilap_format(arena, "between %s and %s", least, most),
                 check->one_launch ? ", " ONE_LAUNCH : "");
    else
        ilap_say(page, ILAP_PLAIN,
                 isnan(slowdown.value) ? "it could not be compared."
                                       : "there are too few calls for an interval.");
    ilap_end_line(page);
}

/* The checks that gave the gate its verdict, in words. */
static const char *phrase_findings(ilap_arena *arena, const ilap_gate *gate) {
    static const char *const of_slowdown[][2] = {
        [ILAP_GATE_PASS] = {"a slowdown above", " is ruled out in the median"},
        [ILAP_GATE_FAIL] = {"there is a slowdown above", ""},
        [ILAP_GATE_UNDECIDED] = {"a slowdown above", " is neither shown nor ruled out"},
        [ILAP_GATE_UNCHECKED] = {"nothing can be held against --fail-slower", ""}};
    ilap_strings limits = {0}, findings = {0};
    bool has_slowdown = false;
    ILAP_EACH (check, &gate->checks) {
        if (check->verdict != gate->verdict) continue;
        has_slowdown |= !check->limit;
        if (check->limit) ilap_push_unique(arena, &limits, phrase_limit(arena, check));
    }
    if (has_slowdown)
        ILAP_PUSH(arena, &findings,
                  ilap_format(arena, "%s %g%%%s", of_slowdown[gate->verdict][0],
                              gate->limit_percent, of_slowdown[gate->verdict][1]));
    const char *list = ilap_join(arena, &limits, ", ");
    if (limits.count)
        ILAP_PUSH(arena, &findings,
                  gate->verdict == ILAP_GATE_PASS ? "every limit holds"
                  : gate->verdict == ILAP_GATE_FAIL
                      ? ilap_format(arena, "%s %s broken", list, limits.count == 1 ? "is" : "are")
                  : gate->verdict == ILAP_GATE_UNDECIDED
                      ? ilap_format(arena, "%s may or may not hold", list)
                      : ilap_format(arena, "nothing can be held against %s", list));
    return findings.count ? ilap_join(arena, &findings, ", and ") : "there is no comparison here";
}

static void hint_at_time(ilap_page *page, const ilap_result *result) {
    double widest = 0;
    ILAP_EACH (check, &result->gate.checks)
        if (check->verdict == ILAP_GATE_UNDECIDED && !check->detail &&
            ilap_has_interval(check->figure))
            widest = fmax(widest, ilap_width_for_limit(check->figure, check->bound));
    ilap_hint_more_time(page, result, widest, "decide it");
}

void ilap_say_gate(ilap_page *page, const ilap_result *result) {
    static const char *const outcomes[] = {[ILAP_GATE_PASS] = "passed",
                                           [ILAP_GATE_FAIL] = "failed",
                                           [ILAP_GATE_UNDECIDED] = "could not decide",
                                           [ILAP_GATE_UNCHECKED] = "cannot be applied"};
    const ilap_gate *gate = &result->gate;
    if (isnan(gate->limit_percent) && !gate->checks.count) return;
    if (gate->verdict != ILAP_GATE_FAIL && ilap_equal(ilap_outcome_of(result), "failed")) {
        ilap_say(page, ILAP_BAD, "The gate did not pass");
        ILAP_SAY_LINE(page, ILAP_PLAIN, ": a variant failed.");
        return;
    }
    ilap_say(page, styles[gate->verdict], "The gate %s", outcomes[gate->verdict]);
    ilap_say(page, ILAP_PLAIN, ": %s", phrase_findings(page->text.arena, gate));
    if (result->series.items && gate->verdict != ILAP_GATE_UNCHECKED)
        ilap_say(page, ILAP_PLAIN, " in the newest result");
    if (gate->verdict == ILAP_GATE_PASS && ilap_has_warning(result, "different_work"))
        ilap_say(page, ILAP_CAUTION, ", though not all did the same work");
    if (gate->verdict == ILAP_GATE_PASS && ilap_stopped_by(result, "interrupt"))
        ilap_say(page, ILAP_CAUTION, ", in what was measured before the run was interrupted");
    ILAP_SAY_LINE(page, ILAP_PLAIN, ".");
    ILAP_EACH (check, &gate->checks)
        if (!check->limit && check->verdict != ILAP_GATE_PASS && check->verdict == gate->verdict)
            say_slowdown(page, check);
    if (gate->verdict == ILAP_GATE_UNDECIDED) hint_at_time(page, result);
}
