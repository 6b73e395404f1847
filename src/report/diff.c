#include "report/diff.h"

#include "base/text.h"
#include "report/phrases.h"
#include "report/summary.h"
#include "result/json.h"

#include <string.h>

static const char *phrase_value(ilap_arena *arena, const json_t *row, const char *side) {
    double value = ilap_get_number(row, side);
    return ilap_is(row, "unit", "ratio") ? ilap_format(arena, "%.2fx", value)
                                         : ilap_phrase_duration(arena, value);
}

static const char *phrase_status(ilap_arena *arena, const json_t *row) {
    const char *error = ilap_get_text(row, "error");
    if (!error)
        return ilap_is(row, "status", "added") ? "only in the new result"
                                               : "only in the old result";
    return ilap_format(arena, "failed in the %s result: %.*s",
                       ilap_is(row, "status", "failed") ? "new" : "old", (int)strcspn(error, "\n"),
                       error);
}

static const char *phrase_setting(ilap_arena *arena, const json_t *entry, const char *side) {
    const char *text = ilap_get_text(entry, side);
    return text && ilap_ends_with(ilap_get_text(entry, "field"), "sha256")
               ? ilap_format(arena, "%.12s", text)
           : text ? text
                  : "(none)";
}

static void say_differences(ilap_page *page, const json_t *result) {
    ilap_table t = {.arena = page->text.arena};
    ILAP_EACH_JSON (entry, ilap_get(result, "differences")) {
        ilap_add_text(&t, "what differs", ilap_get_text(entry, "field"), ILAP_PLAIN);
        ilap_add_text(&t, "of", ilap_get_text(entry, "name"), ILAP_DIM);
        ilap_add_text(&t, "old", phrase_setting(t.arena, entry, "old"), ILAP_PLAIN);
        ilap_add_text(&t, "new", phrase_setting(t.arena, entry, "new"), ILAP_PLAIN);
        ilap_end_row(&t);
    }
    ilap_end_line(page);
    ilap_say_grid(page, &t.grid);
    if (t.grid.count) return;
    ilap_say(page, ILAP_PLAIN, "Nothing recorded differs in host, runtime, model or settings.");
    ilap_end_line(page);
}

void ilap_say_diff_tables(ilap_page *page, const json_t *result, bool verbose) {
    static const char *const sides[] = {"old", "new"};
    ilap_table t = {.arena = page->text.arena};
    (void)verbose;
    for (size_t i = 0; i < ILAP_COUNT(sides); i++) {
        const json_t *side = ilap_get(result, sides[i]);
        ilap_say(page, ILAP_DIM, "%s: ", sides[i]);
        ilap_say(page, ILAP_PLAIN, "%s", ilap_get_text(side, "path"));
        if (ilap_get(side, "created"))
            ilap_say(page, ILAP_DIM, ", made %s", ilap_get_text(side, "created"));
        ilap_end_line(page);
    }
    say_differences(page, result);
    ILAP_EACH_JSON (row, ilap_get(result, "comparisons")) {
        const json_t *speedup = ilap_get(row, "speedup");
        const char *name = ilap_get_text(row, "name"), *old_name = ilap_get_text(row, "old_name");
        ilap_add_text(&t, "",
                      old_name && !ilap_equal(name, old_name)
                          ? ilap_format(t.arena, "%s → %s", old_name, name)
                          : name,
                      ILAP_PLAIN);
        ilap_add_text(&t, "", ilap_get_text(row, "measure"), ILAP_DIM);
        if (speedup) {
            ilap_add_figure(&t, "old", phrase_value(t.arena, row, "old"));
            ilap_add_figure(&t, "new", phrase_value(t.arena, row, "new"));
            ilap_add_text(&t, "speedup", ilap_phrase_speedup(t.arena, speedup), ILAP_PLAIN);
            ilap_add_text(&t, "", ilap_get_text(speedup, "verdict"),
                          ilap_style_of_speedup(speedup));
        } else {
            ilap_add_cell(&t, "",
                          (ilap_cell){.text = phrase_status(t.arena, row),
                                      .style = ILAP_CAUTION,
                                      .spills = true});
        }
        ilap_end_row(&t);
    }
    ilap_end_line(page);
    ilap_say_grid(page, &t.grid);
}

void ilap_say_diff_summary(ilap_page *page, const json_t *result) {
    size_t same = 0, unclear = 0, others = 0;
    ILAP_EACH_JSON (row, ilap_get(result, "comparisons")) {
        const json_t *speedup = ilap_get(row, "speedup");
        same += ilap_is(speedup, "verdict", "same");
        unclear += ilap_is(speedup, "verdict", "unclear");
        if (ilap_is(speedup, "verdict", "same") || ilap_is(speedup, "verdict", "unclear")) continue;
        others++;
        ilap_say(page, ILAP_PLAIN, "%s, %s: ", ilap_get_text(row, "name"),
                 ilap_get_text(row, "measure"));
        if (ilap_is(row, "unit", "ratio"))
            ilap_say(page, ilap_style_of_speedup(speedup), "from %s to %s",
                     phrase_value(page->text.arena, row, "old"),
                     phrase_value(page->text.arena, row, "new"));
        else if (speedup)
            ilap_say(page, ilap_style_of_speedup(speedup), "%s than before",
                     ilap_phrase_change(page->text.arena, ilap_get_number(speedup, "value")));
        else
            ilap_say(page, ILAP_CAUTION, "%s", phrase_status(page->text.arena, row));
        ilap_say(page, ILAP_PLAIN, ".");
        ilap_end_line(page);
    }
    if (!same && !unclear) return;
    ilap_say(page, ILAP_PLAIN, "%s: %zu the same, %zu unclear.",
             others ? "Of the rest" : "No sure change", same, unclear);
    ilap_end_line(page);
}
