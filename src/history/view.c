#include "history/view.h"

#include <string.h>

#include "core/base/text.h"
#include "history/arrange.h"
#include "history/events.h"
#include "history/plots.h"
#include "history/summary.h"
#include "render/text/diff.h"
#include "render/text/drawings.h"
#include "render/text/grid.h"
#include "render/text/measures.h"
#include "render/text/phrases.h"
#include "render/text/view.h"

enum { SPARKLINE_CELLS = 16, MOST_CHANGES = 3, MOST_EXPLAINED = 20 };

static bool is_first_of_variant(const ilap_result *history, const ilap_history_series *series) {
    return series == history->series.items || !ilap_is_same_subject(series - 1, series);
}

/* A variant's first series, its tail and its memory, and any other that has something to tell. */
static bool matters(const ilap_history_series *series, bool is_first) {
    return is_first || series->asked || series->changes.count ||
           series->points.items[series->points.count - 1].stands_out ||
           ilap_equal(series->measure, "p99") || ilap_equal(series->unit, "bytes") ||
           ilap_equal(series->unit, "factor");
}

/* With a gap for each result that only the variant's `longest` series has, so that their sparklines
 * line up. */
static ilap_numbers list_values(ilap_arena *arena, const ilap_history_series *series,
                                const ilap_history_series *longest) {
    ilap_numbers values = {0};
    const ilap_history_point *other = longest->points.items, *end = other + longest->points.count;
    ILAP_EACH (point, &series->points) {
        for (; other < end && strcmp(other->created, point->created) < 0; other++)
            ILAP_PUSH(arena, &values, NAN);
        other += other < end && ilap_equal(other->created, point->created);
        ILAP_PUSH(arena, &values, ilap_followed_in(series, point).value);
    }
    for (; other < end; other++) ILAP_PUSH(arena, &values, NAN);
    return values;
}

static const ilap_history_series *find_longest(const ilap_history_series *first,
                                               const ilap_history_series *end) {
    const ilap_history_series *longest = first;
    for (const ilap_history_series *own = first; own < end && ilap_is_same_subject(first, own);
         own++)
        if (own->points.count > longest->points.count) longest = own;
    return longest;
}

/* With no `series`, the row has only a further change. */
static void add_figures(ilap_table *t, const ilap_history_series *series,
                        const ilap_history_series *longest) {
    ilap_numbers values = series ? list_values(t->arena, series, longest) : (ilap_numbers){0};
    const ilap_history_point *last =
        series ? ilap_point_of(series, (double)series->points.count - 1) : NULL;

    ilap_add_text(t, "measure",
                  series
                      ? ilap_format(t->arena, "%s%s", ilap_phrase_series_measure(t->arena, series),
                                    series->baseline ? "*" : "")
                      : NULL,
                  ILAP_PLAIN);
    ilap_set_need(t, ILAP_NAMES_ROW);
    ilap_add_text(t, "over time", ilap_draw_sparkline(t->arena, &values, SPARKLINE_CELLS),
                  ILAP_PLAIN);
    ilap_add_cell(t, "newest",
                  (ilap_cell){last ? ilap_format(t->arena, series->current ? "%s" : "(%s)",
                                                 ilap_phrase_value(t->arena, last->figure.value,
                                                                   series->unit))
                                   : NULL,
                              !last || !series->current ? ILAP_DIM
                              : last->stands_out        ? ILAP_CAUTION
                                                        : ILAP_PLAIN,
                              .right = true});
    ilap_add_figure(t, "noise", series ? ilap_phrase_share(t->arena, series->noise) : NULL);
    ilap_set_need(t, ILAP_USEFUL);
    ilap_add_figure(t, "results",
                    series ? ilap_format(t->arena, "%zu", series->points.count) : NULL);
    ilap_set_need(t, ILAP_DETAIL);
}

/* The newest change is in the series' own row, and earlier ones follow. */
static void add_rows(ilap_table *t, const ilap_history_series *series,
                     const ilap_history_series *longest, const char *name, size_t most) {
    size_t count = series->changes.count;
    for (size_t back = 0; back < ILAP_MAX(ILAP_MIN(count, most), 1); back++) {
        const ilap_history_change *change = count ? &series->changes.items[count - 1 - back] : NULL;
        ilap_add_text(t, "", back ? NULL : name, ILAP_PLAIN);
        add_figures(t, back ? NULL : series, longest);
        ilap_add_text(t, "change",
                      change ? ilap_phrase_value(t->arena, change->change.value, "ratio") : NULL,
                      change ? ilap_style_of_verdict(change->verdict) : ILAP_PLAIN);
        ilap_add_text(t, "",
                      change ? strchr(ilap_phrase_figure(t->arena, change->change, "ratio"), '[')
                             : NULL,
                      ILAP_PLAIN);
        ilap_set_need(t, ILAP_IF_ROOM);
        ilap_add_text(t, "on", change ? ilap_phrase_when(t->arena, series, change->index) : NULL,
                      ILAP_PLAIN);
        ilap_set_need(t, ILAP_WANTED);
        ilap_end_row(t);
    }
}

static void say_baselines(ilap_page *page, const ilap_result *history) {
    ilap_strings baselines = {0};
    ILAP_EACH (series, &history->series)
        if (series->baseline) ilap_push_unique(page->text.arena, &baselines, series->baseline);
    if (!baselines.count) return;
    ilap_say_label(page, ILAP_DIM, "*");
    ILAP_SAY_LINE(page, ILAP_PLAIN,
                  "drawn and followed as a ratio to %s, which cancels the night's speed",
                  ilap_phrase_few(page->text.arena, &baselines));
}

static void say_if_any_ended(ilap_page *page, const ilap_result *history) {
    bool any_ended = false;
    ILAP_EACH (series, &history->series)
        any_ended |= !series->current && (ilap_shows_detail(page) ||
                                          matters(series, is_first_of_variant(history, series)));
    if (!any_ended) return;
    ilap_say_label(page, ILAP_DIM, "in brackets");
    ILAP_SAY_LINE(page, ILAP_PLAIN, "its last figure, since the newest results have none");
}

static void say_spikes(ilap_page *page, const ilap_result *history) {
    ilap_arena *arena = page->text.arena;
    ilap_strings paths = {0};
    ILAP_EACH (series, &history->series) {
        if (!is_first_of_variant(history, series)) continue;
        /* Those at the end may yet last. */
        size_t end = series->points.count;
        while (end && series->points.items[end - 1].stands_out) end--;
        for (size_t i = 0; i < end && paths.count < ILAP_MOST_RESULTS / 100; i++)
            if (series->points.items[i].stands_out && series->points.items[i].path)
                ilap_push_unique(arena, &paths, series->points.items[i].path);
    }
    if (!paths.count) return;
    ilap_say_label(page, ILAP_DIM, "far off, but not for long");
    ILAP_SAY_LINE(page, ILAP_PLAIN, "%s", ilap_phrase_few(arena, &paths));
}

static void say_what_else_changed(ilap_page *page, const ilap_result *history) {
    ilap_arena *arena = page->text.arena;
    ilap_events events = ilap_list_events(arena, history, false);
    size_t said = 0;
    ILAP_EACH (event, &events) {
        if (!event->change->differences.count || (said++ >= MOST_EXPLAINED && !page->verbose))
            continue;
        ilap_say_title(page,
                       ilap_format(arena, "%s, %s",
                                   ilap_phrase_series(arena, history, event->series, true),
                                   ilap_phrase_when(arena, event->series, event->change->index)));
        ilap_say_differences(page, &event->change->differences);
    }
}

static void say_tables(ilap_page *page, const ilap_result *history) {
    ilap_table t = {.arena = page->text.arena};
    const ilap_history_series *first = history->series.items,
                              *end = first ? first + history->series.count : NULL, *longest = first;
    bool has_one_host = first == end || ilap_equal(first->host, end[-1].host);
    ILAP_EACH (series, &history->series) {
        bool is_first = is_first_of_variant(history, series);
        if (is_first) longest = find_longest(series, end);
        if (ilap_shows_detail(page) || matters(series, is_first))
            add_rows(&t, series, longest,
                     is_first ? ilap_phrase_series(t.arena, history, series, false) : NULL,
                     ilap_shows_detail(page) ? series->changes.count : MOST_CHANGES);
        if (series + 1 < end && ilap_equal(series[1].host, series->host)) continue;
        if (has_one_host)
            ilap_end_line(page);
        else
            ilap_say_title(page, series->host ? series->host : "An unknown machine");
        ilap_say_grid(page, &t.grid);
        t = (ilap_table){.arena = t.arena};
    }
    if (ilap_shows_detail(page)) say_what_else_changed(page, history);
    ilap_end_line(page);
    const ilap_history_record *record = &history->history;
    if (record->first && record->last)
        ilap_say(page, ILAP_DIM, "%.0f result%s %s", record->results,
                 record->results == 1 ? "" : "s",
                 ilap_phrase_days(t.arena, record->first, record->last));
    if (has_one_host && first != end && first->host) ilap_say(page, ILAP_DIM, " · %s", first->host);
    ilap_end_line(page);
    say_baselines(page, history);
    say_if_any_ended(page, history);
    say_spikes(page, history);
}

static const ilap_view view = {
    .title = "History",
    .tables = say_tables,
    .csv = {"series", "variant=name measure at unit job test host setup baseline", "points",
            "created commit label path value low high ratio=ratio.value ratio_low=ratio.low "
            "ratio_high=ratio.high level"},
    .summary = ilap_say_changes_over_time,
    .plots = ilap_plot_history};
const ilap_result_kind ilap_history_kind = {"history", &view};
