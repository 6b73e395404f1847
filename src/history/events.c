#include "history/events.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "history/arrange.h"

enum { DATE_LENGTH = sizeof "2026-12-08" - 1, MINUTE_LENGTH = sizeof "2026-12-08T03:00" - 1 };

const ilap_history_point *ilap_point_of(const ilap_history_series *series, double index) {
    return &series->points.items[(size_t)index];
}

const char *ilap_phrase_series_measure(ilap_arena *arena, const ilap_history_series *series) {
    return series->at ? ilap_format(arena, "%s %s", series->measure, series->at) : series->measure;
}

const char *ilap_phrase_when(ilap_arena *arena, const ilap_history_series *series, double index) {

    const ilap_history_point *point = ilap_point_of(series, index);
    bool shares_day =
        (index >= 1 && strncmp(point[-1].created, point->created, DATE_LENGTH) == 0) ||
        (index + 2 <= (double)series->points.count &&
         strncmp(point[1].created, point->created, DATE_LENGTH) == 0);
    return ilap_replace_char(
        arena, ilap_format(arena, "%.*s", shares_day ? MINUTE_LENGTH : DATE_LENGTH, point->created),
        'T', ' ');
}

const char *ilap_phrase_days(ilap_arena *arena, const char *first, const char *last) {
    return strncmp(first, last, DATE_LENGTH) == 0
               ? ilap_format(arena, "on %.*s", DATE_LENGTH, first)
               : ilap_format(arena, "from %.*s to %.*s", DATE_LENGTH, first, DATE_LENGTH, last);
}

const char *ilap_phrase_commit(ilap_arena *arena, const char *commit) {
    enum { SHORTEST_HASH = 40 };
    size_t digits = strspn(commit, "0123456789abcdef");
    return digits < SHORTEST_HASH ? commit : ilap_format(arena, "%.7s%s", commit, commit + digits);
}

static int compare_times(const ilap_event *a, double a_index, const ilap_event *b, double b_index) {
    return strcmp(ilap_point_of(a->series, a_index)->created,
                  ilap_point_of(b->series, b_index)->created);
}

/* Two changes of one series are never one event, nor are a gain and a loss. */
static bool is_one_event(const ilap_event *a, const ilap_event *b) {
    return a->series != b->series && a->change->verdict == b->change->verdict &&
           compare_times(a, a->change->earliest, b, b->change->latest) <= 0 &&
           compare_times(b, b->change->earliest, a, a->change->latest) <= 0;
}

static int newest_first(const void *left, const void *right) {
    const ilap_event *a = left, *b = right;
    int order = compare_times(b, b->change->index, a, a->change->index);
    if (order || a->series != b->series) return order ? order : a->series < b->series ? -1 : 1;
    return (a->change < b->change) - (a->change > b->change);
}

ilap_events ilap_list_events(ilap_arena *arena, const ilap_result *history, bool shared) {
    ilap_events events = {0};
    size_t first_of_subject = 0;
    ILAP_EACH (series, &history->series) {
        if (series > history->series.items && !ilap_is_same_subject(series - 1, series))
            first_of_subject = events.count;
        ILAP_EACH (change, shared ? &series->shared_changes : &series->changes) {
            ilap_event own = {series, change};
            size_t i = first_of_subject;
            while (i < events.count && !is_one_event(&events.items[i], &own)) i++;
            if (i == events.count)
                ILAP_PUSH(arena, &events, own);
            else
                ilap_push_unique(arena, &events.items[i].others,
                                 ilap_phrase_series_measure(arena, series));
        }
    }
    if (events.count) qsort(events.items, events.count, sizeof *events.items, newest_first);
    return events;
}
