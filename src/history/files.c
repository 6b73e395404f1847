#include "history/files.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/calendar.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/platform/files.h"
#include "core/platform/signals.h"
#include "measures/followed.h"
#include "measures/revisit.h"
#include "result/load.h"

enum { DEEPEST = 16, MOST_FILES = 2 * ILAP_MOST_RESULTS };

typedef struct {
    ilap_records *records;
    ilap_result *history;
    ilap_strings files;
    ilap_error *error;
} reader;

static bool is_json(const char *path) {
    return ilap_ends_with(path, ".json") || ilap_ends_with(path, ".jsonl");
}

/* Not ilap_warn(), which looks through all the earlier ones. */
static void skip(const reader *r, const char *path, const char *cause) {
    ilap_result *history = r->history;
    ILAP_PUSH(history->arena, &history->skipped, path);
    ILAP_PUSH(history->arena, &history->warnings,
              {"skipped_file", ilap_format(history->arena, "%s. It is skipped.", cause)});
}

static bool list_files(reader *r, const char *path, size_t depth) {
    ilap_arena *arena = r->records->arena, scratch = {0};
    bool is_folder = ilap_is_folder(path), sound = true;
    /* A link may lead to a folder that is named too, or in a circle. */
    bool is_wanted = (is_folder || !depth || is_json(path)) &&
                     ilap_is_new_to(r->records, ilap_format(&scratch, "path %s",
                                                            ilap_path_resolve(&scratch, path)));
    ilap_strings names = {0};
    if (is_wanted) path = ilap_strdup(arena, path);
    if (is_wanted && is_folder && depth == DEEPEST)
        skip(r, path, ilap_format(&scratch, "%s is more than %d folders deep", path, DEEPEST));
    else if (is_wanted && is_folder && access(path, R_OK) != 0)
        skip(r, path, ilap_format(&scratch, "cannot read %s: %s", path, strerror(errno)));
    else if (is_wanted && is_folder)
        names = ilap_list_folder(&scratch, path);
    else if (is_wanted && depth && !ilap_is_file(path)) /* to open a pipe would wait for ever */
        skip(r, path, ilap_format(&scratch, "%s is no regular file", path));
    else if (is_wanted)
        ILAP_PUSH(arena, &r->files, path);
    ILAP_EACH (name, &names)
        if (sound && **name != '.')
            sound = list_files(r, ilap_path_join(&scratch, path, *name), depth + 1);
    ilap_arena_free(&scratch);
    if (r->files.count <= MOST_FILES)
        return sound && (!ilap_interrupted() || ILAP_FAIL(r->error, "interrupted"));
    ilap_error_set(r->error, "there are more than the limit of %d JSON files here", MOST_FILES);
    return ILAP_HINT(r->error, "Name fewer, such as one year's or one job's.");
}

/* Samples are most of a file, and are read only for a measure that was not saved. */
static ilap_result *load(ilap_arena *arena, const char *path, const ilap_asked *asked,
                         bool *is_foreign, ilap_error *error) {
    bool can_read_twice = ilap_is_file(path);
    ilap_result *result = ilap_load_part(
        arena, path, can_read_twice ? ILAP_FIGURES_ALONE : ILAP_WITH_SAMPLES, is_foreign, error);
    if (!result || !result->kind || !ilap_needs_samples(result, asked)) return result;
    if (can_read_twice) result = ilap_load_result(arena, path, error);
    if (result) ilap_revisit(result, &(ilap_asked){asked->measures, .fail_slower_percent = NAN});
    return result;
}

static bool take_result(const reader *r, const ilap_result *result, const char *path,
                        double saved_s) {
    double time_s;
    if (result->created && ilap_parse_moment(result->created, &time_s))
        return ilap_record_result(r->records, result, path,
                                  time_s +
                                      fmin(fmax(result->created_fraction_ns / ILAP_S, 0), 0.999999),
                                  saved_s, r->error);
    skip(r, path,
         result->created
             ? ilap_format(result->arena,
                           "%s was measured at '%s', which is no time such as "
                           "2026-12-08T03:00:00Z",
                           path, result->created)
             : ilap_format(result->arena, "%s does not say when it was measured", path));
    return true;
}

/* A result starts with its date, so one that is cut short still has it. NaN if it does not. */
static double time_in_damaged(ilap_arena *arena, const char *path) {
    const char *text = ilap_is_file(path) ? ilap_read_text(arena, path) : NULL,
               *key = text ? strstr(text, "\"created\"") : NULL;
    char created[40];
    double time_s;
    return key && sscanf(key, "\"created\" : \"%39[^\"]", created) == 1 &&
                   ilap_parse_moment(created, &time_s)
               ? time_s
               : NAN;
}

static bool read_file(const reader *r, const char *path) {
    ilap_records *records = r->records;
    ilap_arena arena = {0};
    ilap_error cause;
    struct stat status;
    bool is_foreign, sound = true;
    double saved_s = stat(path, &status) == 0 ? (double)status.st_mtime : 0;
    const ilap_result *result = load(&arena, path, records->asked, &is_foreign, &cause);
    size_t skipped = r->history->skipped.count;
    bool is_measured = result && (result->variants.items || result->jobs.items);
    if (!result)
        skip(r, path, cause.message);
    else if (!is_measured &&
             !result->series.items) /* a history may be saved beside what it is of */
        skip(r, path,
             ilap_format(&arena, "%s is a result of '%s', which measures no variant", path,
                         result->experiment));
    else if (is_measured && !result->kind)
        skip(r, path,
             ilap_format(&arena, "%s is a result of '%s', which this inferlap does not have", path,
                         result->experiment));
    else if (result->variants.items)
        sound = take_result(r, result, path, saved_s);
    else
        ILAP_EACH (job, &result->jobs)
            sound = sound && (!job->result || !job->result->kind ||
                              take_result(r, job->result, path, saved_s));

    bool is_lost = r->history->skipped.count > skipped &&
                   (result ? is_measured : !is_foreign && is_json(path));
    if (is_measured || is_lost) ILAP_PUSH(records->arena, &records->files, path);
    if (is_lost)
        ILAP_PUSH(records->arena, &records->damaged,
                  {path, time_in_damaged(&arena, path), saved_s});
    ilap_arena_free(&arena);
    return sound;
}

bool ilap_read_history(ilap_records *records, const ilap_strings *paths, ilap_result *history,
                       ilap_error *error) {
    reader r = {records, history, .error = error};
    bool sound = true;
    ILAP_EACH (path, paths)
        sound = sound &&
                (ilap_equal(*path, "-") || access(*path, F_OK) == 0 ||
                 ILAP_FAIL(error, "%s does not exist", *path)) &&
                list_files(&r, *path, 0);
    ILAP_EACH (path, &r.files)
        sound = sound && read_file(&r, *path) &&
                (!ilap_interrupted() || ILAP_FAIL(error, "interrupted"));
    ilap_close_records(records);
    return sound;
}
