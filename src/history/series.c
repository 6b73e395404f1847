#include "history/series.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "core/stats/summary.h"
#include "measures/differences.h"
#include "measures/samples.h"

/* The chance of a false change: in one series, and in all of a history's together. */
#define FALSE_IN_EACH 0.01
#define FALSE_IN_ALL 0.05
/* A point stands out that is this many standard deviations from its level, and this many margins.
 */
#define FAR_OUT 5
#define FAR_MARGINS 2.5

ilap_step_rules ilap_rules_for(const ilap_result *history, const ilap_records *records) {
    double tested = 1;
    ILAP_EACH (track, &records->tracks) tested += track->readings.count / 2 >= ILAP_SHORTEST_LEVEL;
    return (ilap_step_rules){fmin(FALSE_IN_EACH, FALSE_IN_ALL / tested),
                             log1p(ilap_margin_of(history))};
}

double *ilap_logs_of(ilap_arena *arena, const ilap_track *track, bool of_ratio) {
    double *logs = ILAP_NEW(arena, double, track->readings.count);
    ILAP_EACH (reading, &track->readings)
        logs[ILAP_INDEX(reading, &track->readings)] =
            log(of_ratio ? reading->ratio.value : reading->figure.value);
    return logs;
}

static const char *baseline_of_all(const ilap_track *track) {
    ILAP_EACH (reading, &track->readings)
        if (reading->baseline != track->readings.items->baseline) return NULL;
    return track->readings.items->baseline;
}

/* The level of a paired series is a ratio, so there this is the median of the figures at that
 * level. */
static double figure_at_level(const ilap_history_series *series, const ilap_steps *found,
                              size_t index) {
    const double *levels = found->levels;
    if (!series->baseline) return exp(levels[index]);
    ilap_arena arena = {0};
    ilap_numbers figures = {0};
    while (index && levels[index - 1] == levels[index]) index--;
    for (size_t i = index; i < series->points.count && levels[i] == levels[index]; i++)
        ILAP_PUSH(&arena, &figures, series->points.items[i].figure.value);
    double median = ilap_median_of(&figures);
    ilap_arena_free(&arena);
    return median;
}

/* A runner that has a new name every night did not get it with this change. */
static bool renames_host_often(const ilap_track *track) {
    size_t renamed = 0;
    for (const ilap_reading *own = track->readings.items + 1; own <= ilap_last_reading(track);
         own++)
        renamed += ilap_find_note(own->run->facts, "host.name") !=
                   ilap_find_note(own[-1].run->facts, "host.name");
    return 2 * renamed > track->readings.count;
}

/* Another graph has another count of nodes. A placement reads {"cpu": 310, "npu": 12}. */
static bool is_on_one_same_device(const ilap_diff_entry *entry) {
    if (!ilap_equal(entry->field, "placement") || !entry->old || !entry->new) return false;
    const char *count = strrchr(entry->old, ':');
    return count && strncmp(entry->old, entry->new, (size_t)(count - entry->old)) == 0 &&
           !strchr(entry->old, ',') && !strchr(entry->new, ',');
}

/* A file that only lies elsewhere is no difference. */
static void compare_in_substance(ilap_arena *arena, const char *name, const ilap_notes *before,
                                 const ilap_notes *after, ilap_differences *differences) {
    /* Each field that says where something is, and the one that says what it holds. */
    static const char *const places[][2] = {{"model.path", "model.sha256"},
                                            {"model.source", "model.sha256"},
                                            {"settings.runtime", "runtime.sha256"},
                                            {"settings.requests", "requests.sha256"}};
    ilap_differences all = {0};
    ilap_compare_facts(arena, name, before, after, &all);
    ILAP_EACH (entry, &all) {
        bool only_moved = false;
        for (size_t i = 0; i < ILAP_COUNT(places); i++) {
            const char *content = ilap_find_note(before, places[i][1]);
            only_moved |= ilap_equal(entry->field, places[i][0]) && content &&
                          ilap_equal(content, ilap_find_note(after, places[i][1]));
        }
        if (!only_moved && !is_on_one_same_device(entry)) ILAP_PUSH(arena, differences, *entry);
    }
}

bool ilap_has_new_baseline(const ilap_track *track, size_t index) {
    const ilap_reading *own = &track->readings.items[index];
    ilap_arena arena = {0};
    ilap_differences found = {0};
    for (size_t back = 1; back <= ILAP_MIN(index, ILAP_SHORTEST_LEVEL); back++)
        compare_in_substance(&arena, NULL, (own - back)->baseline_facts, own->baseline_facts,
                             &found);
    ilap_arena_free(&arena);
    return found.count;
}

static ilap_differences list_differences(ilap_arena *arena, const ilap_history_series *series,
                                         const ilap_track *track, const ilap_step *step) {
    const ilap_reading *before = &track->readings.items[step->earliest - 1],
                       *after = &track->readings.items[step->latest];
    ilap_differences all = {0}, of_host = {0};
    compare_in_substance(arena, series->name, before->facts, after->facts, &all);
    if (series->baseline)
        compare_in_substance(arena, series->baseline, before->baseline_facts, after->baseline_facts,
                             &all);
    ilap_compare_facts(arena, NULL, before->run->facts, after->run->facts, &of_host);
    ILAP_EACH (entry, &of_host)
        if (!ilap_equal(entry->field, "host.name") || !renames_host_often(track))
            ILAP_PUSH(arena, &all, *entry);
    return all;
}

static void add_changes(ilap_arena *arena, ilap_history_series *series, const ilap_track *track,
                        const ilap_steps *found) {
    ilap_measure measure = {0};
    ilap_find_measure(arena, series->measure, &measure, &(ilap_error){0});
    ILAP_EACH (step, &found->steps) {
        size_t first = step->is_gradual ? step->earliest : step->index,
               last = step->is_gradual ? step->latest : step->index;
        bool is_better = (step->size.value > 0) == (measure.direction == ILAP_MORE_IS_BETTER);
        ILAP_PUSH(arena, &series->changes,
                  {(double)step->index, (double)step->earliest, (double)step->latest,
                   ilap_estimate_exp(step->size), is_better ? ILAP_FASTER : ILAP_SLOWER,
                   figure_at_level(series, found, first - 1), figure_at_level(series, found, last),
                   step->is_gradual, list_differences(arena, series, track, step),
                   series->baseline != NULL});
    }
}

static void add_one(ilap_result *history, const ilap_track *track, ilap_step_rules rules) {
    ilap_arena *arena = history->arena, scratch = {0};
    ilap_history_series series = track->series;
    series.baseline = baseline_of_all(track);

    const double *logs = ilap_logs_of(&scratch, track, series.baseline);
    ilap_steps found = ilap_find_steps(&scratch, logs, track->readings.count, rules);
    series.noise = found.noise;
    for (size_t i = 0; i < track->readings.count; i++) {
        const ilap_reading *own = &track->readings.items[i];
        ILAP_PUSH(arena, &series.points,
                  {own->run->created, own->run->commit, own->run->label, own->run->path,
                   own->figure, series.baseline ? own->ratio : ILAP_NO_ESTIMATE,
                   exp(found.levels[i]),
                   fabs(logs[i] - found.levels[i]) >
                           fmax(FAR_OUT * found.noise, FAR_MARGINS * rules.least_size) &&
                       !(series.baseline && ilap_has_new_baseline(track, i))});
    }
    add_changes(arena, &series, track, &found);
    ILAP_PUSH(arena, &history->series, series);
    ilap_arena_free(&scratch);
}

/* A run's date is one text in memory, so it stands for the run. */
static bool has_run(const ilap_history_series *series, size_t first, size_t last,
                    const char *created) {
    for (size_t i = last + 1; i-- > first;) {
        if (series->points.items[i].created == created) return true;
        if (strcmp(series->points.items[i].created, created) < 0) break;
    }
    return false;
}

size_t ilap_find_baseline_series(const ilap_result *history, const ilap_history_series *series) {
    const char *created = series->points.items[series->points.count - 1].created;
    ILAP_EACH (other, &history->series)
        if (other->name == series->baseline && other->measure == series->measure &&
            other->at == series->at && other->job == series->job &&
            has_run(other, 0, other->points.count - 1, created))
            return ILAP_INDEX(other, &history->series);
    return SIZE_MAX;
}

static bool are_together(const ilap_history_series *a, const ilap_history_change *own,
                         const ilap_history_series *b, const ilap_history_change *theirs) {
    /* A baseline may be in several results a night, so its change began after the point before. */
    return strcmp(b->points.items[(size_t)theirs->earliest - 1].created,
                  a->points.items[(size_t)own->latest].created) < 0 &&
           strcmp(a->points.items[(size_t)own->earliest - 1].created,
                  b->points.items[(size_t)theirs->latest].created) < 0;
}

static int by_index(const void *left, const void *right) {
    const ilap_history_change *a = left, *b = right;
    return (a->index > b->index) - (a->index < b->index);
}

/* The changes of a paired series' own figures. */
static ilap_history_changes find_unpaired(ilap_arena *arena, ilap_history_series series,
                                          const ilap_track *track, ilap_step_rules rules) {
    ilap_arena scratch = {0};
    ilap_steps found = ilap_find_steps(&scratch, ilap_logs_of(&scratch, track, false),
                                       track->readings.count, rules);
    series.baseline = NULL;
    series.changes = (ilap_history_changes){0};
    add_changes(arena, &series, track, &found);
    ilap_arena_free(&scratch);
    return series.changes;
}

/* A ratio also moves when its baseline does, and stays when both do. So where the baseline itself
 * changed, the variant's own figure tells. That is where something recorded of the baseline
 * changed, or where the ratio moved and the variant's figure hardly did; `is_its_own` then gets a
 * mark. */
static void allow_for_baseline(ilap_arena *arena, ilap_history_series *series,
                               const ilap_track *track, ilap_step_rules rules,
                               const ilap_history_series *baseline, bool *is_its_own) {
    ilap_history_changes kept = {0}, unpaired = baseline->changes.count
                                                    ? find_unpaired(arena, *series, track, rules)
                                                    : kept;
    ILAP_EACH (change, &series->changes) {
        bool is_replaced = false,
             stayed = fabs(log(change->to / change->from)) < fabs(log(change->change.value)) / 4;
        ILAP_EACH (theirs, &baseline->changes)
            if (are_together(series, change, baseline, theirs) &&
                (stayed || theirs->differences.count))
                is_replaced = is_its_own[ILAP_INDEX(theirs, &baseline->changes)] = true;
        if (!is_replaced) ILAP_PUSH(arena, &kept, *change);
    }
    ILAP_EACH (change, &unpaired) {
        bool is_wanted = false;
        ILAP_EACH (theirs, &baseline->changes)
            is_wanted |=
                are_together(series, change, baseline, theirs) &&
                (is_its_own[ILAP_INDEX(theirs, &baseline->changes)] || theirs->differences.count);
        if (is_wanted) ILAP_PUSH(arena, &kept, *change);
    }
    if (kept.count) qsort(kept.items, kept.count, sizeof *kept.items, by_index);
    series->changes = kept;
}

/* What moved a baseline and all that is paired with it, while nothing recorded changed, is most
 * likely the machine. */
static void set_shared_apart(ilap_arena *arena, ilap_history_series *baseline,
                             const bool *is_its_own) {
    size_t kept = 0;
    ILAP_EACH (change, &baseline->changes) {
        if (change->differences.count || is_its_own[ILAP_INDEX(change, &baseline->changes)])
            baseline->changes.items[kept++] = *change;
        else
            ILAP_PUSH(arena, &baseline->shared_changes, *change);
    }
    baseline->changes.count = kept;
}

void ilap_add_series(ilap_result *history, const ilap_records *records) {
    ilap_arena scratch = {0};
    ilap_step_rules rules = ilap_rules_for(history, records);
    ILAP_START_LIST(history->arena, &history->series);
    ILAP_EACH (track, &records->tracks) add_one(history, track, rules);
    ilap_history_series *all = history->series.items;
    /* For each series that is a baseline, a mark for each of its changes. */
    bool **is_its_own = ILAP_NEW(&scratch, bool *, history->series.count);
    ILAP_EACH (series, &history->series) {
        size_t i = series->baseline ? ilap_find_baseline_series(history, series) : SIZE_MAX;
        if (i == SIZE_MAX) continue;
        if (!is_its_own[i]) is_its_own[i] = ILAP_NEW(&scratch, bool, all[i].changes.count);
        allow_for_baseline(history->arena, series,
                           &records->tracks.items[ILAP_INDEX(series, &history->series)], rules,
                           &all[i], is_its_own[i]);
    }
    for (size_t i = 0; i < history->series.count; i++)
        if (is_its_own[i]) set_shared_apart(history->arena, &all[i], is_its_own[i]);
    ilap_arena_free(&scratch);
}
