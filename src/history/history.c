#include "history/history.h"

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

static bool is_measured_later(const ilap_records *records, const ilap_failed_variant *failure) {
    ILAP_EACH (track, &records->tracks)
        if (track->series.name == failure->name && track->series.job == failure->job &&
            ilap_last_reading(track)->run->order > failure->run->order)
            return true;
    return false;
}

static void note_failures(ilap_result *history, const ilap_records *records) {
    ilap_arena *arena = history->arena;
    ilap_strings paths = {0};
    ILAP_EACH (failure, &records->failures) {
        if (!paths.count || paths.items[paths.count - 1] != failure->run->path)
            ILAP_PUSH(arena, &paths, failure->run->path);
        if (failure->run->is_newest && !is_measured_later(records, failure))
            ilap_push_unique(arena, &history->history.failed,
                             ilap_phrase_followed(arena, failure->job, failure->name, NULL, NULL));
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
        if (last->run->is_newest && last->asked_device)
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
    warn_of_series(history, &records);
    ilap_add_history_gate(history, &records);
    *files = records.files;
    return true;
}
