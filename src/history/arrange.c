#include "history/arrange.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"

/* A value takes turns with others if it has this many separate stretches of results, and such
 * values are this share of all results. A change that is taken back makes two stretches. */
enum { LEAST_STRETCHES = 3 };
#define MOSTLY 0.75

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_texts(const char *a, const char *b) { return a && b ? strcmp(a, b) : !b - !a; }

static int by_time(const void *left, const void *right) {
    const ilap_run *a = *(ilap_run *const *)left, *b = *(ilap_run *const *)right;
    return a->time_s != b->time_s ? COMPARE(a->time_s, b->time_s) : COMPARE(a->order, b->order);
}

static int by_run(const void *left, const void *right) {
    const ilap_reading *a = left, *b = right;
    return COMPARE(a->run->order, b->run->order);
}

/* What a user sets, where the other facts only come about. */
static bool can_take_turns(const char *field) {
    static const char *const starts[] = {"host.name",       "model.path",     "model.source",
                                         "runtime.version", "requests.",      "inputs",
                                         "placement.",      "notes.gpu_info", "settings."};
    for (size_t i = 0; i < ILAP_COUNT(starts); i++)
        if (ilap_starts_with(field, starts[i])) return true;
    return false;
}

const char *ilap_fact_in(const ilap_run *run, const ilap_notes *facts, const char *field) {
    return ilap_find_note(ilap_starts_with(field, "host.") ? run->facts : facts, field);
}

typedef struct {
    const char *value; /* texts that are alike are one pointer */
    size_t index;
} entry;

static int by_value(const void *left, const void *right) {
    const entry *a = left, *b = right;
    return a->value != b->value ? compare_texts(a->value, b->value) : COMPARE(a->index, b->index);
}

/* The readings by their value of the field, and then in time; NULL unless its values take turns. */
static entry *sort_if_in_turns(ilap_arena *arena, const ilap_track *track, const char *field) {
    size_t count = track->readings.count, switches = 0, recurring = 0, covered = 0;
    entry *entries = ILAP_NEW(arena, entry, count);
    for (size_t i = 0; i < count; i++) {
        const ilap_reading *own = &track->readings.items[i];
        entries[i] = (entry){ilap_fact_in(own->run, own->facts, field), i};
        switches += i && entries[i].value != entries[i - 1].value;
    }
    if (switches < 2 * LEAST_STRETCHES - 1) return NULL;
    qsort(entries, count, sizeof *entries, by_value);
    for (size_t first = 0, end; first < count; first = end) {
        size_t stretches = 1;
        for (end = first + 1; end < count && entries[end].value == entries[first].value; end++)
            stretches += entries[end].index != entries[end - 1].index + 1;
        recurring += stretches >= LEAST_STRETCHES;
        covered += stretches >= LEAST_STRETCHES ? end - first : 0;
    }
    return recurring > 1 && (double)covered >= MOSTLY * (double)count ? entries : NULL;
}

static void name_part(ilap_arena *arena, ilap_history_series *series, const char *field,
                      const char *value) {
    if (!value) value = "(none)";
    if (ilap_equal(field, "host.name")) {
        series->host = series->host ? ilap_format(arena, "%s (%s)", value, series->host) : value;
        return;
    }
    if (ilap_starts_with(field, "settings.")) field += strlen("settings.");
    series->setup =
        ilap_format(arena, ilap_ends_with(field, "sha256") ? "%s%s%s=%.12s" : "%s%s%s=%s",
                    series->setup ? series->setup : "", series->setup ? ", " : "", field, value);
}

/* Settings come first, since the other facts often follow from one. */
static ilap_strings list_fields(ilap_arena *arena, const ilap_track *track) {
    enum { LAST_READINGS = 8 };
    ilap_strings fields = {0};
    ILAP_PUSH(arena, &fields, "host.name");
    for (int of_settings = 1; of_settings >= 0; of_settings--)
        for (size_t back = 0; back < ILAP_MIN(track->readings.count, LAST_READINGS); back++)
            ILAP_EACH (fact, (ilap_last_reading(track) - back)->facts)
                if (ilap_starts_with(fact->name, "settings.") == of_settings &&
                    can_take_turns(fact->name))
                    ilap_push_unique(arena, &fields, fact->name);
    return fields;
}

/* Two machines, or two commands whose variants have one name, would make one series that zigzags.
 */
static void add_parts(ilap_arena *arena, const ilap_track *track, ilap_tracks *parts) {
    ilap_arena scratch = {0};
    ilap_strings fields = list_fields(&scratch, track);
    const entry *entries = NULL;
    const char *field = NULL;
    for (size_t i = 0; !entries && i < fields.count; i++)
        entries = sort_if_in_turns(&scratch, track, field = fields.items[i]);
    if (!entries) ILAP_PUSH(arena, parts, *track);
    for (size_t first = 0, end; entries && first < track->readings.count; first = end) {
        ilap_track part = {track->series};
        name_part(arena, &part.series, field, entries[first].value);
        ILAP_EACH (fact, &track->parted_by) ILAP_PUSH(arena, &part.parted_by, *fact);
        ILAP_PUSH(arena, &part.parted_by, {field, entries[first].value});
        for (end = first; end < track->readings.count && entries[end].value == entries[first].value;
             end++)
            ILAP_PUSH(arena, &part.readings, track->readings.items[entries[end].index]);
        add_parts(arena, &part, parts);
    }
    ilap_arena_free(&scratch);
}

/* Of a host's, those of `run` come first, since that is the experiment that needs no naming. */
static int by_subject(const ilap_history_series *a, const ilap_history_series *b) {
    const int orders[] = {compare_texts(a->host, b->host),
                          compare_texts(a->job, b->job),
                          ilap_equal(b->experiment, "run") - ilap_equal(a->experiment, "run"),
                          compare_texts(a->experiment, b->experiment),
                          compare_texts(a->name, b->name),
                          compare_texts(a->test, b->test),
                          compare_texts(a->setup, b->setup)};
    for (size_t i = 0; i < ILAP_COUNT(orders); i++)
        if (orders[i]) return orders[i];
    return 0;
}

bool ilap_is_same_subject(const ilap_history_series *a, const ilap_history_series *b) {
    return by_subject(a, b) == 0;
}

/* A figure that some results lack moves those after it up, so this is the furthest down that it
 * was. */
static unsigned place_of(const ilap_track *track) {
    enum { LAST_READINGS = 16 };
    unsigned place = 0;
    for (size_t back = 0; back < ILAP_MIN(track->readings.count, LAST_READINGS); back++)
        place = ILAP_MAX(place, (ilap_last_reading(track) - back)->figure_place);
    return place;
}

static int for_report(const void *left, const void *right) {
    const ilap_track *a = left, *b = right;
    const int orders[] = {by_subject(&a->series, &b->series), COMPARE(place_of(a), place_of(b)),
                          compare_texts(a->series.measure, b->series.measure),
                          compare_texts(a->series.at, b->series.at)};
    for (size_t i = 0; i < ILAP_COUNT(orders); i++)
        if (orders[i]) return orders[i];
    return 0;
}

/* Whether a later result has taken the place of the track's last: one of the same variant that
 * lacks this measure, or one of a later commit on another machine. */
static bool is_superseded(const ilap_tracks *recent, const ilap_track *track) {
    const ilap_history_series *own = &track->series;
    const ilap_run *run = ilap_last_reading(track)->run;
    ILAP_EACH (other, recent) {
        const ilap_history_series *theirs = &other->series;
        const ilap_run *later = ilap_last_reading(other)->run;
        if (later->order <= run->order || theirs->name != own->name || theirs->job != own->job ||
            theirs->at != own->at || theirs->test != own->test ||
            theirs->experiment != own->experiment)
            continue;
        if (later->machine != run->machine ? later->commit != run->commit
                                           : ilap_is_same_subject(own, theirs))
            return true;
    }
    return false;
}

/* A night may be many results: a suite's jobs, several commands, several machines. */
static void mark_current(ilap_records *records) {
    ilap_arena arena = {0};
    ilap_tracks recent = {0};
    ILAP_EACH (run, &records->runs)
        (*run)->is_recent = ilap_newest_run(records)->time_s - (*run)->time_s <= ILAP_NIGHT_S;
    ILAP_EACH (track, &records->tracks)
        if (ilap_last_reading(track)->run->is_recent) ILAP_PUSH(&arena, &recent, *track);
    ILAP_EACH (track, &records->tracks)
        track->series.current =
            ilap_last_reading(track)->run->is_recent && !is_superseded(&recent, track);
    ilap_arena_free(&arena);
}

void ilap_arrange_records(ilap_records *records) {
    ilap_tracks parts = {0};
    qsort((void *)records->runs.items, records->runs.count, sizeof *records->runs.items, by_time);
    for (size_t i = 0; i < records->runs.count; i++) records->runs.items[i]->order = i;
    ILAP_EACH (track, &records->tracks) {
        qsort(track->readings.items, track->readings.count, sizeof *track->readings.items, by_run);
        add_parts(records->arena, track, &parts);
    }
    if (parts.count) qsort(parts.items, parts.count, sizeof *parts.items, for_report);
    records->tracks = parts;
    mark_current(records);
}
