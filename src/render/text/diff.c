#include "render/text/diff.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "render/text/grid.h"
#include "render/text/measures.h"
#include "render/text/phrases.h"
#include "render/text/summary.h"
#include "render/text/view.h"

static const char *phrase_value(ilap_arena *arena, const ilap_comparison *row, double value) {
    if (ilap_equal(row->unit, "per_second"))
        return ilap_format(arena, "%s/s",
                           ilap_phrase_rate(arena, (ilap_estimate){value, NAN, NAN}));
    return ilap_equal(row->unit, "ratio") ? ilap_format(arena, "%.2fx", value)
                                          : ilap_phrase_duration(arena, value);
}

static const char *phrase_status(ilap_arena *arena, const ilap_comparison *row) {
    const char *error = row->error;
    if (!error)
        return row->status == ILAP_ADDED ? "only in the new result" : "only in the old result";
    return ilap_format(arena, "failed in the %s result: %.*s",
                       row->status == ILAP_FAILED_NOW ? "new" : "old", (int)strcspn(error, "\n"),
                       error);
}

static const char *phrase_setting(ilap_arena *arena, const ilap_diff_entry *entry,
                                  const char *text) {
    return text && ilap_ends_with(entry->field, "sha256") ? ilap_format(arena, "%.12s", text)
           : text                                         ? text
                                                          : "(none)";
}

void ilap_say_differences(ilap_page *page, const ilap_differences *differences) {
    ilap_table t = {.arena = page->text.arena};
    ILAP_EACH (entry, differences) {
        ilap_add_text(&t, "what differs", entry->field, ILAP_PLAIN);
        ilap_add_text(&t, "of", entry->name, ILAP_DIM);
        ilap_set_need(&t, ILAP_NAMES_ROW);
        ilap_add_text(&t, "old", phrase_setting(t.arena, entry, entry->old), ILAP_PLAIN);
        ilap_add_text(&t, "new", phrase_setting(t.arena, entry, entry->new), ILAP_PLAIN);
        ilap_end_row(&t);
    }
    ilap_say_grid(page, &t.grid);
}

static void say_tables(ilap_page *page, const ilap_result *result) {
    static const char *const sides[] = {"old", "new"};
    ilap_table t = {.arena = page->text.arena};
    ILAP_EACH (row, &result->comparisons) {
        const ilap_speedup *speedup = &row->speedup;
        const char *name = row->name, *old_name = row->old_name;
        ilap_add_text(&t, "",
                      old_name && !ilap_equal(name, old_name)
                          ? ilap_format(t.arena, "%s → %s", old_name, name)
                          : name,
                      ILAP_PLAIN);
        ilap_add_text(&t, "", row->measure, ILAP_DIM);
        ilap_set_need(&t, ILAP_NAMES_ROW);
        if (speedup->baseline) {
            ilap_add_figure(&t, "old", phrase_value(t.arena, row, row->old));
            ilap_add_figure(&t, "new", phrase_value(t.arena, row, row->new));
            ilap_add_text(&t, "speedup", ilap_phrase_speedup(t.arena, speedup->ratio), ILAP_PLAIN);
            ilap_add_text(&t, "", ilap_verdict_names[speedup->verdict],
                          ilap_style_of_verdict(speedup->verdict));
        } else {
            ilap_add_cell(&t, "",
                          (ilap_cell){.text = phrase_status(t.arena, row),
                                      .style = ILAP_CAUTION,
                                      .spills = true});
        }
        ilap_end_row(&t);
    }
    ilap_say_table(page, &t);
    ilap_end_line(page);
    ilap_say_differences(page, &result->differences);
    if (!result->differences.count && !ilap_has_warning(result, "different_work"))
        ILAP_SAY_LINE(page, ILAP_PLAIN,
                      "Nothing recorded differs in host, runtime, model or settings.");
    ilap_end_line(page);
    for (size_t i = 0; i < ILAP_COUNT(sides); i++) {
        const ilap_diff_side *side = i ? &result->new : &result->old;
        ilap_say_label(page, ILAP_DIM, sides[i]);
        ilap_say(page, ILAP_PLAIN, "%s", side->path);
        if (side->created) ilap_say(page, ILAP_DIM, ", made %s", side->created);
        if (side->commit) ilap_say(page, ILAP_DIM, " at commit %.7s", side->commit);
        if (side->label) ilap_say(page, ILAP_DIM, " (%s)", side->label);
        ilap_end_line(page);
    }
}

/* The others say what they are, such as "p99 at 100/s". */
static bool is_median(const ilap_comparison *row) {
    return ilap_starts_with(row->measure, "latency") || ilap_starts_with(row->measure, "penalty");
}

static void say_change(ilap_page *page, const ilap_comparison *row) {
    const ilap_speedup *speedup = &row->speedup;
    ilap_say(page, ILAP_PLAIN, "%s, %s: ", row->name, row->measure);
    if (speedup->baseline && !ilap_equal(row->unit, "ns"))
        ilap_say(page, ilap_style_of_verdict(speedup->verdict), "from %s to %s",
                 phrase_value(page->text.arena, row, row->old),
                 phrase_value(page->text.arena, row, row->new));
    else if (speedup->baseline)
        ilap_say(page, ilap_style_of_verdict(speedup->verdict), "%s than before%s",
                 ilap_phrase_change(page->text.arena, speedup->ratio.value),
                 is_median(row) ? " in the median" : "");
    else
        ilap_say(page, ILAP_CAUTION, "%s", phrase_status(page->text.arena, row));
    if (row->different_work && speedup->baseline)
        ilap_say(page, ILAP_CAUTION, ", but for different work");
    ILAP_SAY_LINE(page, ILAP_PLAIN, ".");
}

/* The kinds of row, in the order of the answer. It has room for a few, so bad news comes first. */
enum { NOW_FAILS, GOT_SLOWER, OTHER_CHANGE, NO_SURE_CHANGE };

static int kind_of(const ilap_comparison *row) {
    if (!row->speedup.baseline) return row->status == ILAP_FAILED_NOW ? NOW_FAILS : OTHER_CHANGE;
    if (row->speedup.verdict == ILAP_SLOWER) return GOT_SLOWER;
    return row->speedup.verdict == ILAP_FASTER ? OTHER_CHANGE : NO_SURE_CHANGE;
}

static void say_summary(ilap_page *page, const ilap_result *result) {
    enum { MOST_SENTENCES = 3 };
    size_t same = 0, unclear = 0, others = 0;
    bool are_medians = true;
    ILAP_EACH (row, &result->comparisons) {
        are_medians &= is_median(row);
        same += row->speedup.verdict == ILAP_SAME;
        unclear += row->speedup.baseline && row->speedup.verdict == ILAP_UNCLEAR;
    }
    for (int kind = 0; kind < NO_SURE_CHANGE; kind++)
        ILAP_EACH (row, &result->comparisons)
            if (kind_of(row) == kind && (others++ < MOST_SENTENCES || ilap_shows_detail(page)))
                say_change(page, row);
    if (others > MOST_SENTENCES && !ilap_shows_detail(page))
        ILAP_SAY_LINE(page, ILAP_PLAIN, "%zu more changed too.", others - MOST_SENTENCES);
    if (same || unclear)
        ILAP_SAY_LINE(page, ILAP_PLAIN, "%s: %zu the same, %zu unclear.",
                      others        ? "Of the rest"
                      : are_medians ? "No sure change in the median"
                                    : "No sure change",
                      same, unclear);
    ILAP_EACH (row, &result->comparisons)
        if (row->speedup.baseline)
            ilap_say_other_stories(page,
                                   ilap_ends_with(row->measure, " alone")
                                       ? ilap_format(page->text.arena, "%s alone", row->name)
                                       : row->name,
                                   &row->measures);
}

static const ilap_view view = {
    "Old against new",
    say_tables,
    {"comparisons",
     "variant=name old_name measure status unit old new " ILAP_SPEEDUP_COLUMNS "error"},
    say_summary};
const ilap_result_kind ilap_diff_kind = {"diff", &view};
