#include "history/history.h"

#include "core/base/calendar.h"
#include "core/base/text.h"
#include "history/arrange.h"
#include "history/files.h"
#include "history/gate.h"
#include "history/series.h"
#include "render/text/phrases.h"

static bool check_limits(const ilap_asked *asked, ilap_error *error) {
    ILAP_EACH (limit, &asked->limits) {
        if (limit->kind != ILAP_OF_OUTPUT && limit->measure.unit != ILAP_SHARE) continue;
        ilap_error_set(error, "--limit: history does not follow %s", limit->measure.name);
        return ILAP_HINT(error, "Give that limit to the command that measures.");
    }
    return true;
}

static bool explain_nothing(const ilap_result *history, const ilap_strings *paths,
                            ilap_error *error) {
    size_t skipped = history->skipped.count;
    ilap_error_set(error, "there is no result in %s%s%s", ilap_phrase_few(history->arena, paths),
                   skipped ? ": " : "", skipped ? history->warnings.items->message : "");
    return ILAP_HINT(error,
                     "Save one with --json, such as: inferlap model.onnx --json nightly/1.json");
}

/* On the same machine and with the same set-up, or else at a later commit. */
static bool is_measured_later(const ilap_records *records, const ilap_failed_variant *failure) {
    const ilap_run *run = failure->run;
    ILAP_EACH (track, &records->tracks) {
        const ilap_run *later = ilap_last_reading(track)->run;
        bool is_same = track->series.name == failure->name && later->job == run->job &&
                       later->experiment == run->experiment && later->order > run->order;
        if (is_same && later->commit != run->commit && later->commit && run->commit &&
            !track->parted_by.count)
            return true;
        ILAP_EACH (fact, &track->parted_by)
            is_same = is_same && ilap_fact_in(run, failure->facts, fact->name) == fact->text;
        if (is_same && later->machine == run->machine) return true;
    }
    return false;
}

static void note_failures(ilap_result *history, const ilap_records *records) {
    ilap_arena *arena = history->arena;
    ilap_strings paths = {0};
    ILAP_EACH (failure, &records->failures) {
        if (!paths.count || paths.items[paths.count - 1] != failure->run->path)
            ILAP_PUSH(arena, &paths, failure->run->path);
        if (failure->run->is_recent && !is_measured_later(records, failure))
            ilap_push_unique(
                arena, &history->history.failed,
                ilap_phrase_followed(arena, failure->run->job, failure->name, NULL, NULL));
    }
    if (paths.count)
        ilap_warn(history, "failed_variants", "a variant failed in %s, and has no point there.",
                  ilap_phrase_few(arena, &paths));
}

static void warn_of_series(ilap_result *history, const ilap_records *records) {
    bool any_recurs = false;
    ILAP_EACH (track, &records->tracks) {
        const ilap_reading *last = ilap_last_reading(track);
        any_recurs |= track->readings.count > 1;
        if (track->series.current && last->asked_device)
            ilap_warn(history, "fallback",
                      "in %s, %s did not get the device that it asked for, %s.", last->run->path,
                      track->series.name, last->asked_device);
    }
    if (!any_recurs && records->runs.count > 1 && records->tracks.count)
        ilap_warn(
            history, "no_series",
            "no variant is in two results from one machine. Variants are matched by name, which "
            "--name sets.");
    ILAP_EACH (measure, &records->asked->measures) {
        bool any_has = false;
        ILAP_EACH (track, &records->tracks)
            any_has |= ilap_equal(track->series.measure, measure->name);
        if (!any_has)
            ilap_warn(history, "unused_setting", "no result has the measure %s.", measure->name);
    }
}

/* Such a result would be the newest for good, and no later night would ever be gated. */
static void warn_of_future(ilap_result *history, const ilap_records *records) {
    const double day_s = 24 * 3600, long_gap_s = 30 * day_s;
    double now_s;
    if (!history->created || !ilap_parse_moment(history->created, &now_s)) return;
    for (size_t i = 1; i < records->runs.count; i++) {
        const ilap_run *run = records->runs.items[i];
        if (run->time_s < now_s + day_s ||
            run->time_s - records->runs.items[i - 1]->time_s < long_gap_s)
            continue;
        ilap_warn(history, "future_result",
                  "%s is dated %s, far in the future, and so counts as newer than the others. Mend "
                  "its date, or remove it.",
                  run->path, run->created);
        return;
    }
}

bool ilap_make_history(ilap_result *history, const ilap_strings *paths, const ilap_asked *asked,
                       ilap_strings *files, ilap_error *error) {
    ilap_records records = {history->arena, asked};
    ILAP_START_LIST(history->arena, &history->warnings);
    if (!check_limits(asked, error) || !ilap_read_history(&records, paths, history, error))
        return false;
    if (!records.runs.count) return explain_nothing(history, paths, error);
    ilap_arrange_records(&records);
    history->history =
        (ilap_history_record){(double)records.runs.count, records.runs.items[0]->created,
                              records.runs.items[records.runs.count - 1]->created};
    ilap_add_series(history, &records);
    note_failures(history, &records);
    warn_of_future(history, &records);
    warn_of_series(history, &records);
    ilap_add_history_gate(history, &records);
    *files = records.files;
    return true;
}
