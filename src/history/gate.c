#include "history/gate.h"

#include <stdint.h>

#include "core/base/text.h"
#include "core/stats/summary.h"
#include "history/arrange.h"
#include "history/series.h"
#include "measures/gate.h"
#include "render/text/measures.h"
#include "render/text/phrases.h"

typedef struct {
    ilap_result *history;
    const ilap_records *records;
    ilap_step_rules rules;
    bool *is_yardstick; /* for each series */
} context;

static double width_of(ilap_estimate estimate) { return log(estimate.high / estimate.low) / 2; }

/* A night that was far noisier within itself than the others is less sure than they were. */
static double widen_for_own_noise(ilap_arena *arena, const ilap_track *track, bool of_ratio,
                                  double half) {
    ilap_numbers widths = {0};
    double own = NAN;
    ILAP_EACH (reading, &track->readings) {
        own = width_of(of_ratio ? reading->ratio : reading->figure);
        if (own > 0 && isfinite(own)) ILAP_PUSH(arena, &widths, own);
    }
    if (!widths.count || !(own > half)) return half;
    return fmax(half, fmin(own, half * own / ilap_median(widths.items, widths.count)));
}

/* How many results the newest is held against: all the others, unless it is the one that makes a
 * change lasting. The results of that change would then pass for noise. */
static size_t count_earlier(ilap_arena *arena, const double *logs, size_t count,
                            ilap_step_rules rules) {
    ilap_steps found = ilap_find_steps(arena, logs, count, rules);
    ILAP_EACH (step, &found.steps)
        if (!step->is_gradual && step->index + ILAP_SHORTEST_LEVEL == count) return step->index;
    return count - 1;
}

static ilap_estimate newest_over_level(const context *c, const ilap_track *track, bool of_ratio) {
    ilap_arena arena = {0};
    size_t count = track->readings.count;
    const double *logs = ilap_logs_of(&arena, track, of_ratio);
    ilap_estimate size = ilap_against_last_level(logs, count_earlier(&arena, logs, count, c->rules),
                                                 c->rules, logs[count - 1], ILAP_CONFIDENCE);
    double half = widen_for_own_noise(&arena, track, of_ratio, size.high - size.value);
    ilap_arena_free(&arena);
    return ilap_estimate_exp((ilap_estimate){size.value, size.value - half, size.value + half});
}

/* A ratio says the same as it did only while nothing that is recorded of its baseline has changed.
 */
static bool has_steady_baseline(const ilap_history_series *series, const ilap_track *track) {
    return series->baseline && track->readings.count > 1 &&
           !ilap_has_new_baseline(track, track->readings.count - 1);
}

/* Until a level has lasted, the one before it is what the newest is held against. */
static bool did_other_work(const ilap_track *track) {
    static const char *const fields[] = {"inputs", "requests.sha256"};
    const ilap_reading *last = ilap_last_reading(track);
    for (size_t back = 1; back <= ILAP_MIN(track->readings.count - 1, ILAP_SHORTEST_LEVEL); back++)
        for (size_t i = 0; i < ILAP_COUNT(fields); i++)
            if (ilap_find_note(last->facts, fields[i]) !=
                ilap_find_note((last - back)->facts, fields[i]))
                return true;
    return false;
}

/* Whether the variant had this measure before, on another machine or with another set-up. */
static bool has_a_past(const ilap_records *records, const ilap_track *track) {
    ILAP_EACH (other, &records->tracks)
        if (other != track && other->series.name == track->series.name &&
            other->series.job == track->series.job &&
            other->series.measure == track->series.measure &&
            other->series.at == track->series.at &&
            other->readings.items->run->order < track->readings.items->run->order)
            return true;
    return false;
}

static const char *name_of(const context *c, const ilap_history_series *series) {
    const char *name = ilap_phrase_series(c->history->arena, c->history, series, true);
    return series->at ? ilap_format(c->history->arena, "%s %s", name, series->at) : name;
}

static ilap_gate_check begin_check(const char *name, const ilap_limit *limit, const char *detail) {
    ilap_gate_check check = ilap_begin_check(name, limit->measure.name, ILAP_GATE_UNDECIDED);
    check.limit = limit->text;
    check.bound = limit->bound;
    check.detail = detail;
    return check;
}

/* False where the limit does not hold this series. */
static bool check_change(const context *c, size_t index, const ilap_limit *limit,
                         ilap_gate_check *check) {
    const ilap_history_series *series = &c->history->series.items[index];
    const ilap_track *track = &c->records->tracks.items[index];
    if (track->readings.count == 1 && has_a_past(c->records, track)) {
        check->detail = "first on this machine";
        return true;
    }
    if (track->readings.count == 1) {
        ilap_warn(c->history, "not_gated",
                  "%s has no earlier %s, so the gate has nothing to compare it with.", check->name,
                  series->measure);
        return false;
    }
    bool of_ratio = has_steady_baseline(series, track);
    check->unit = "ratio";
    check->baseline = of_ratio ? series->baseline : NULL;
    check->figure = newest_over_level(c, track, of_ratio);
    check->verdict = ilap_judge_limit(limit, check->figure);
    if (c->is_yardstick[index] && check->verdict == ILAP_GATE_FAIL)
        ilap_warn(c->history, "baseline_moved",
                  "the %s of %s is %s from its level, and nothing that is recorded of it has "
                  "changed. The gate "
                  "takes that for the machine, and holds the others to their ratio over it.",
                  series->measure, check->name,
                  ilap_phrase_figure(c->history->arena, check->figure, "ratio"));
    if (!ilap_has_interval(check->figure))
        check->detail = "one earlier result cannot show the noise between nights";
    else if (check->verdict == ILAP_GATE_PASS && did_other_work(track))
        check->detail = "a recent result had other inputs";
    return !c->is_yardstick[index];
}

static void check_series(const context *c, size_t index, const ilap_limit *limit) {
    const ilap_history_series *series = &c->history->series.items[index];
    const ilap_reading *last = ilap_last_reading(&c->records->tracks.items[index]);
    ilap_gate_check check = begin_check(name_of(c, series), limit, NULL);
    if (limit->kind == ILAP_ABSOLUTE) {
        check.unit = series->unit;
        check.one_launch = last->one_launch;
        check.figure = ilap_with_spread(last->figure, last->one_launch ? 1 : INFINITY);
        check.verdict = ilap_judge_limit(limit, check.figure);
    } else if (!check_change(c, index, limit, &check)) {
        return;
    }
    if (check.verdict == ILAP_GATE_PASS && last->doubt && limit->measure.unit != ILAP_BYTES)
        check.detail = "its time may mislead";
    if (check.detail) check.verdict = ILAP_GATE_UNDECIDED;
    if (check.verdict == ILAP_GATE_UNDECIDED && !check.detail && limit->kind != ILAP_ABSOLUTE)
        check.detail = c->records->tracks.items[index].readings.count / 2 < ILAP_SHORTEST_LEVEL
                           ? "so few results tell the noise between nights only roughly"
                           : "the noise between nights is too large to tell";
    ilap_add_check(c->history, check);
}

/* The series of one variant are next to each other. */
static const ilap_track *first_of_variant(const ilap_tracks *tracks, const ilap_track *track) {
    while (track > tracks->items && ilap_is_same_subject(&track[-1].series, &track->series))
        track--;
    return track;
}

static const ilap_track *next_of_variant(const ilap_tracks *tracks, const ilap_track *track) {
    return track + 1 < tracks->items + tracks->count &&
                   ilap_is_same_subject(&track[1].series, &track->series)
               ? track + 1
               : NULL;
}

/* Whether its variant is in the newest results without it. A load or a length that is measured no
 * more may have been given up on purpose, so that counts only the first time. */
static bool is_lacking(const context *c, size_t index) {
    const ilap_tracks *tracks = &c->records->tracks;
    const ilap_track *own = &tracks->items[index];
    const ilap_run *run = ilap_last_reading(own)->run;
    bool is_measured = false, is_first_time = true;
    for (const ilap_track *other = first_of_variant(tracks, own); other;
         other = next_of_variant(tracks, other)) {
        const ilap_reading *last = ilap_last_reading(other);
        bool is_later = other->series.current && last->run->order > run->order;
        if (is_later && other->series.at == own->series.at) return true;
        is_measured |= is_later && !run->is_recent;
        is_first_time &= other->readings.count == 1 || last[-1].run->order <= run->order;
    }
    return is_measured && is_first_time;
}

/* A percentile of the calls, which every variant has once it makes enough of them. */
static bool needs_many_calls(const ilap_limit *limit) {
    return limit->measure.observed == ILAP_CALLS && ilap_values_needed(&limit->measure) > 1;
}

/* Whether this is the median of a variant that has never made the calls for the limit's percentile.
 */
static bool has_always_lacked(const context *c, size_t index, const ilap_limit *limit) {
    const ilap_tracks *tracks = &c->records->tracks;
    const ilap_track *own = &tracks->items[index];
    if (!needs_many_calls(limit) || !own->series.current || own->series.at ||
        !ilap_equal(own->series.measure, "median"))
        return false;
    for (const ilap_track *other = first_of_variant(tracks, own); other;
         other = next_of_variant(tracks, other))
        if (ilap_equal(other->series.measure, limit->measure.name)) return false;
    return true;
}

static void check_lacking(const context *c, size_t index, const ilap_limit *limit) {
    if (c->is_yardstick[index] && limit->kind != ILAP_ABSOLUTE) return;
    const char *name = name_of(c, &c->history->series.items[index]);
    ilap_add_check(c->history, begin_check(name, limit, "the newest result lacks it"));
    if (needs_many_calls(limit))
        ilap_warn(c->history, "too_few_calls",
                  "%s needs %zu calls, and the newest result of %s has no %s. Measure with "
                  "--measure %s, and a --time that allows for them.",
                  limit->measure.name, ilap_values_needed(&limit->measure), name,
                  limit->measure.name, limit->measure.name);
}

/* A job that wrote nothing tonight cannot be told from one that was retired, so it is only named.
 */
static void warn_if_missing(const context *c, size_t index) {
    const double week_s = 7 * 24 * 3600;
    const ilap_history_series *series = &c->history->series.items[index];
    const ilap_run *run = ilap_last_reading(&c->records->tracks.items[index])->run;
    ILAP_EACH (other, &c->history->series)
        if (other->current && other->name == series->name && other->job == series->job &&
            other->setup == series->setup &&
            ilap_last_reading(&c->records->tracks.items[ILAP_INDEX(other, &c->history->series)])
                    ->run->commit != run->commit)
            return;
    if (ilap_newest_run(c->records)->time_s - run->time_s < week_s)
        ilap_warn(c->history, "not_gated",
                  "%s is not among the newest results, so it is not gated. Its last is %s.",
                  ilap_phrase_series(c->history->arena, c->history, series, true), run->path);
}

/* With no date, it goes by when the file was written. A checkout writes all at one time. */
static bool may_be_recent(const ilap_records *records, const ilap_damaged_file *file) {
    if (isfinite(file->time_s))
        return ilap_newest_run(records)->time_s - file->time_s <= ILAP_NIGHT_S;
    ILAP_EACH (run, &records->runs)
        if (!(*run)->is_recent && (*run)->saved_s >= file->saved_s) return false;
    return ilap_newest_run(records)->saved_s - file->saved_s <= ILAP_NIGHT_S;
}

static void check_limit(const context *c, const ilap_limit *limit) {
    ilap_result *history = c->history;
    size_t before = history->gate.checks.count;
    bool any_has = false;
    ILAP_EACH (series, &history->series) {
        size_t index = ILAP_INDEX(series, &history->series);
        if (!ilap_equal(series->measure, limit->measure.name)) continue;
        any_has = true;
        if (series->current)
            check_series(c, index, limit);
        else if (is_lacking(c, index))
            check_lacking(c, index, limit);
        else
            warn_if_missing(c, index);
    }
    for (size_t i = 0; any_has && i < history->series.count; i++)
        if (has_always_lacked(c, i, limit)) check_lacking(c, i, limit);
    if (history->gate.checks.count > before) return;
    ilap_gate_check check = begin_check(
        "", limit, any_has ? "no earlier result is like the newest" : "no result has it");
    if (!any_has) check.verdict = ILAP_GATE_UNCHECKED;
    ilap_add_check(history, check);
}

/* All of its times go with the machine, also on a night when there is no ratio to one of them. */
static void mark_yardstick(const context *c, size_t index) {
    const ilap_tracks *tracks = &c->records->tracks;
    for (const ilap_track *track = first_of_variant(tracks, &tracks->items[index]); track;
         track = next_of_variant(tracks, track))
        c->is_yardstick[ILAP_INDEX(track, tracks)] |=
            ILAP_INDEX(track, tracks) == index || ilap_equal(track->series.unit, "ns");
}

void ilap_add_history_gate(ilap_result *history, const ilap_records *records) {
    const ilap_limits *limits = &records->asked->limits;
    if (!limits->count) return;
    context c = {history, records, ilap_rules_for(history, records),
                 ILAP_NEW(history->arena, bool, history->series.count)};
    ILAP_EACH (series, &history->series) {
        const ilap_track *track = &records->tracks.items[ILAP_INDEX(series, &history->series)];
        size_t baseline = series->current && has_steady_baseline(series, track)
                              ? ilap_find_baseline_series(history, series)
                              : SIZE_MAX;
        if (baseline != SIZE_MAX) mark_yardstick(&c, baseline);
    }
    history->gate = (ilap_gate){NAN, ILAP_GATE_PASS};
    ILAP_EACH (limit, limits) check_limit(&c, limit);
    ILAP_EACH (file, &records->damaged)
        if (may_be_recent(records, file))
            ilap_add_check(history, begin_check(file->path, limits->items, "recent, and damaged"));
    if (ilap_has_warning(history, "future_result"))
        ilap_add_check(history, begin_check("", limits->items, "a date is in the future"));
}
