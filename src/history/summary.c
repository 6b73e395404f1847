#include "history/summary.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/stats/steps.h"
#include "history/arrange.h"
#include "history/events.h"
#include "render/text/measures.h"
#include "render/text/phrases.h"

enum { MOST_EVENTS = 3, MOST_STANDING_OUT = 2 };

/* "the model", "the runtime of main", "threads" */
static const char *phrase_cause(ilap_arena *arena, const ilap_history_series *series,
                                const ilap_diff_entry *entry) {
    static const char *const kinds[][2] = {
        {"model.", "the model"},       {"runtime.", "the runtime"}, {"host.", "the host"},
        {"requests.", "the requests"}, {"inputs", "the inputs"},    {"placement", "the placement"},
        {"notes.model", "the model"},  {"notes.", "the devices"}};
    const char *cause = entry->field;
    if (ilap_starts_with(cause, "settings."))
        cause = ilap_format(arena, "the setting %s", cause + strlen("settings."));
    for (size_t i = ILAP_COUNT(kinds); i-- > 0;)
        if (ilap_starts_with(entry->field, kinds[i][0])) cause = kinds[i][1];
    return entry->name && !ilap_equal(entry->name, series->name)
               ? ilap_format(arena, "%s of %s", cause, entry->name)
               : cause;
}

static void say_place(ilap_page *page, const ilap_event *event) {
    ilap_arena *arena = page->text.arena;
    const ilap_history_series *series = event->series;
    const ilap_history_change *change = event->change;
    const ilap_history_point *before = ilap_point_of(series, change->earliest - 1),
                             *after = ilap_point_of(series, change->latest);
    const char *label = ilap_point_of(series, change->index)->label;
    ilap_say(page, ILAP_PLAIN, "That is result %.0f of %zu", change->index + 1,
             series->points.count);
    if (label) ilap_say(page, ILAP_PLAIN, " (%s)", label);
    if (change->earliest < change->latest)
        ilap_say(page, ILAP_PLAIN, ", or any from %.0f to %.0f", change->earliest + 1,
                 change->latest + 1);
    if (before->commit && after->commit && !ilap_equal(before->commit, after->commit)) {
        ilap_say(page, ILAP_PLAIN, ", in commits ");
        ilap_say(page, ILAP_BOLD, "%s..%s", ilap_phrase_commit(arena, before->commit),
                 ilap_phrase_commit(arena, after->commit));
    } else if (before->commit && after->commit && !ilap_ends_with(after->commit, "-dirty")) {
        ilap_say(page, ILAP_PLAIN, ", with no new commit");
    }
    ilap_say(page, ILAP_PLAIN, ". ");
}

/* Resident memory counts the mapped pages of a runtime's libraries, and how many those are depends
 * on how the system has cached the files. */
static bool may_be_file_cache(const ilap_event *event) {
    const double most_bytes = 10.0 * 1024 * 1024;
    return ilap_equal(event->series->measure, "memory") &&
           fabs(event->change->to - event->change->from) < most_bytes;
}

static void say_causes(ilap_page *page, const ilap_event *event) {
    ilap_arena *arena = page->text.arena;
    ilap_strings causes = {0};
    ILAP_EACH (entry, &event->change->differences)
        ilap_push_unique(arena, &causes, phrase_cause(arena, event->series, entry));
    if (!causes.count) {
        ILAP_SAY_LINE(page, ILAP_PLAIN, "Nothing else that is recorded changed%s.",
                      may_be_file_cache(event)
                          ? ", and the system's file cache alone can move memory by that much"
                          : "");
        return;
    }
    ilap_say(page, ILAP_PLAIN, "Also changed then: ");
    ilap_say(page, ILAP_BOLD, "%s", ilap_join(arena, &causes, ", "));
    ILAP_SAY_LINE(page, ILAP_PLAIN, ".");
}

static const char *phrase_time(ilap_arena *arena, const ilap_event *event) {
    const ilap_history_change *change = event->change;
    if (change->gradual && change->earliest < change->latest)
        return ilap_format(arena, "from %s to %s",
                           ilap_phrase_when(arena, event->series, change->earliest),
                           ilap_phrase_when(arena, event->series, change->latest));
    return ilap_format(arena, "%s %s", change->gradual ? "around" : "on",
                       ilap_phrase_when(arena, event->series, change->index));
}

static void say_event(ilap_page *page, const ilap_result *history, const ilap_event *event) {
    ilap_arena *arena = page->text.arena;
    const ilap_history_series *series = event->series;
    const ilap_history_change *change = event->change;
    bool is_paired = change->paired && series->baseline,
         is_speed = ilap_equal(series->unit, "ns") || ilap_equal(series->unit, "per_second");
    ilap_say(page, ILAP_PLAIN, "%s ", ilap_phrase_series(arena, history, series, true));
    ilap_say(page, ilap_style_of_verdict(change->verdict), "%sgot %s%s%s %s",
             change->gradual ? "gradually " : "",
             (is_speed ? ilap_verdict_names : ilap_change_verdict_names)[change->verdict],
             is_paired ? " against " : "", is_paired ? series->baseline : "",
             phrase_time(arena, event));
    ilap_say(page, ILAP_PLAIN, ": its %s changed by %s", ilap_phrase_series_measure(arena, series),
             ilap_phrase_figure(arena, change->change, "ratio"));
    if (!is_paired || (change->to > change->from) != (change->change.value > 1))
        ilap_say(page, ILAP_PLAIN,
                 is_paired ? ", though its own went from %s to %s" : ", from %s to %s",
                 ilap_phrase_value(arena, change->from, series->unit),
                 ilap_phrase_value(arena, change->to, series->unit));
    if (event->others.count)
        ilap_say(page, ILAP_PLAIN, ". So did its %s", ilap_phrase_few(arena, &event->others));
    ILAP_SAY_LINE(page, ILAP_PLAIN, ".");
    ilap_say(page, ILAP_PLAIN, "  ");
    if (!change->gradual) say_place(page, event);
    say_causes(page, event);
}

static void say_shared(ilap_page *page, const ilap_event *event) {
    ilap_arena *arena = page->text.arena;
    const ilap_history_series *series = event->series;
    ilap_say(page, ILAP_CAUTION, "%s and what is paired with it moved together %s",
             ilap_phrase_followed(arena, series->job, series->name, series->test, series->setup),
             phrase_time(arena, event));
    ILAP_SAY_LINE(
        page, ILAP_PLAIN,
        ", by %s in the %s. Nothing recorded of that baseline changed, so it is the machine or "
        "something that they share.",
        ilap_phrase_value(arena, event->change->change.value, "ratio"),
        ilap_phrase_series_measure(arena, series));
}

static void say_no_change(ilap_page *page, const ilap_result *history) {
    size_t longest = 0;
    ILAP_EACH (series, &history->series)
        if (series->points.count > longest) longest = series->points.count;
    if (longest / 2 < ILAP_SHORTEST_LEVEL) {
        ilap_say(page, ILAP_CAUTION, "Too few results to find a change");
        ILAP_SAY_LINE(page, ILAP_PLAIN, ": that takes %d of one variant, and there %s %zu.",
                      2 * ILAP_SHORTEST_LEVEL, longest == 1 ? "is" : "are", longest);
        return;
    }
    ilap_say(page, ILAP_BOLD, "No lasting change was found");
    ILAP_SAY_LINE(page, ILAP_PLAIN, " in %.0f results, beyond their noise.",
                  history->history.results);
}

/* One sentence for each variant whose newest figure is off its level. */
static void say_newest(ilap_page *page, const ilap_result *history) {
    ilap_arena *arena = page->text.arena;
    const ilap_history_series *said = NULL;
    size_t count = 0;
    ILAP_EACH (series, &history->series) {
        const ilap_history_point *last = ilap_point_of(series, (double)series->points.count - 1);
        double ratio = ilap_followed_in(series, last).value / last->level;
        if (!series->current || !last->stands_out || !isfinite(ratio) ||
            (said && ilap_is_same_subject(said, series)))
            continue;
        said = series;
        if (count++ >= MOST_STANDING_OUT) continue;
        const char *size = ilap_phrase_value(arena, ratio, "ratio");
        ilap_say(page, ILAP_CAUTION, "The newest %s of %s stands out",
                 ilap_phrase_series_measure(arena, series),
                 ilap_phrase_series(arena, history, series, true));
        if (series->baseline) ilap_say(page, ILAP_CAUTION, " against %s", series->baseline);
        ILAP_SAY_LINE(page, ILAP_PLAIN,
                      ", at %s %sits level. It is a change once it lasts for %d results.", size,
                      strchr(size, '%') ? "from " : "", ILAP_SHORTEST_LEVEL);
    }
    if (count > MOST_STANDING_OUT)
        ILAP_SAY_LINE(page, ILAP_PLAIN, "So does that of %zu more.", count - MOST_STANDING_OUT);
}

void ilap_say_changes_over_time(ilap_page *page, const ilap_result *history) {
    ilap_events events = ilap_list_events(page->text.arena, history, false),
                shared = ilap_list_events(page->text.arena, history, true);
    if (history->history.failed.count)
        ILAP_SAY_LINE(page, ILAP_BAD, "%s failed in the newest result.",
                      ilap_phrase_few(page->text.arena, &history->history.failed));
    say_newest(page, history);
    size_t shown = page->verbose ? events.count : ILAP_MIN(events.count, MOST_EVENTS);
    for (size_t i = 0; i < shown; i++) say_event(page, history, &events.items[i]);
    if (shown < events.count)
        ILAP_SAY_LINE(page, ILAP_PLAIN, "There %s %zu more change%s%s.",
                      events.count - shown == 1 ? "is" : "are", events.count - shown,
                      ilap_plural(events.count - shown),
                      page->markup ? " below" : ", which --verbose tells");
    /* Beside a change of its own, what the machine did is detail. */
    shown = page->verbose ? shared.count : ILAP_MIN(shared.count, !events.count);
    for (size_t i = 0; i < shown; i++) say_shared(page, &shared.items[i]);
    if (shown < shared.count)
        ILAP_SAY_LINE(page, ILAP_DIM, "--verbose tells of %zu %smove%s that may be the machine's.",
                      shared.count - shown, shown ? "more " : "",
                      ilap_plural(shared.count - shown));
    if (!events.count && !shared.count) say_no_change(page, history);
}
