#include "suite/folder.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/platform/save.h"
#include "discovery/hash.h"
#include "render/html/html.h"
#include "render/text/markdown.h"
#include "result/fields.h"
#include "result/load.h"
#include "result/write.h"

const char *ilap_job_file(ilap_arena *arena, const char *name, const char *suffix) {
    char *plain = ilap_lowercase(arena, ilap_strndup(arena, name, strnlen(name, 80)));
    for (char *at = plain; *at; at++)
        if (!isalnum((unsigned char)*at) && *at != '_' && (*at != '-' || at == plain)) *at = '_';
    /* Names that differ only in what was lost, or in case, must not share a file. */
    if (ilap_equal(plain, name)) return ilap_format(arena, "jobs/%s%s", plain, suffix);
    return ilap_format(arena, "jobs/%s.%.8s%s", plain, ilap_hash_text(arena, name), suffix);
}

bool ilap_make_suite_folder(ilap_arena *arena, const char *folder, ilap_error *error) {
    if (!ilap_make_folders(arena, ilap_path_join(arena, folder, "jobs"), 0777))
        return ILAP_FAIL(error, "cannot make the folder %s/jobs: %s", folder, strerror(errno));
    return ilap_check_writable(ilap_path_join(arena, folder, "suite.json"), error) &&
           ilap_check_writable(ilap_path_join(arena, folder, "jobs/any.json"), error);
}

bool ilap_claim_suite_folder(const char *folder, ilap_error *error) {
    if (ilap_claim_folder(folder)) return true;
    ilap_error_set(error, "another inferlap is running a suite into %s", folder);
    return ILAP_HINT(error, "Wait for it, or name another folder with --out.");
}

ilap_result *ilap_load_job(ilap_arena *arena, const char *folder, const char *name) {
    ilap_error ignored;
    ilap_result *result = ilap_load_result(
        arena, ilap_path_join(arena, folder, ilap_job_file(arena, name, ".json")), &ignored);
    return result && ilap_equal(result->job.name, name) && result->kind && !result->jobs.items
               ? result
               : NULL;
}

static bool save_as(const char *folder, const char *file,
                    void (*write)(ilap_buffer *, const ilap_result *), const ilap_result *result,
                    ilap_error *error) {
    ilap_arena arena = {0};
    ilap_buffer text = {.arena = &arena};
    write(&text, result);
    bool saved = ilap_save_or_rescue(ilap_path_join(&arena, folder, file), strrchr(file, '.'),
                                     text.data, text.size, error);
    ilap_arena_free(&arena);
    return saved;
}

static bool is_same_result(ilap_arena *arena, const ilap_result *a, const ilap_result *b) {
    ilap_buffer first = {.arena = arena}, second = first;
    if (!ilap_equal(a->created, b->created)) return false;
    ilap_report_json(&first, a);
    ilap_report_json(&second, b);
    return ilap_equal(first.data, second.data);
}

static bool keep_earlier(ilap_arena *arena, const char *folder, const char *name,
                         const ilap_result *result, ilap_error *error) {
    const ilap_result *earlier = ilap_load_job(arena, folder, name);
    if (!earlier || !ilap_is_finished(ilap_outcome_of(earlier)) ||
        is_same_result(arena, earlier, result))
        return true;
    const char *stamp = ilap_replace_char(
        arena, ilap_replace_char(arena, earlier->created ? earlier->created : "", ':', '-'), '/',
        '-');
    ilap_make_folders(arena, ilap_path_join(arena, folder, "jobs/earlier"), 0777);
    return save_as(folder,
                   ilap_format(arena, "jobs/earlier/%s.%.20s.json",
                               ilap_path_name(ilap_job_file(arena, name, "")), stamp),
                   ilap_report_json, earlier, error);
}

bool ilap_save_job(const char *folder, const char *name, const ilap_result *result,
                   ilap_error *error) {
    ilap_arena arena = {0};
    ilap_error ignored;
    /* A new result is worth more than a copy of an old one, so it is saved either way. */
    keep_earlier(&arena, folder, name, result, &ignored);
    bool saved =
        save_as(folder, ilap_job_file(&arena, name, ".json"), ilap_report_json, result, error) &&
        save_as(folder, ilap_job_file(&arena, name, ".html"), ilap_report_html, result, error);
    ilap_arena_free(&arena);
    return saved;
}

ilap_job_entry *ilap_add_job_entry(ilap_result *suite, const char *name, const char *experiment,
                                   const char *status) {
    ilap_job_entry *entry = ILAP_ADD(suite->arena, &suite->jobs, &ilap_job_form);
    entry->name = name;
    entry->experiment = experiment;
    entry->status = status;
    return entry;
}

void ilap_record_job(ilap_result *suite, ilap_job_entry *entry, const ilap_result *result) {
    entry->result = ilap_copy_figures(suite->arena, result);
    entry->status = ilap_outcome_of(result);
    entry->page = ilap_job_file(suite->arena, entry->name, ".html");
    entry->fingerprint = entry->result->job.fingerprint;
    entry->error = NULL;
}

bool ilap_save_index(const char *folder, ilap_result *suite, ilap_error *error) {
    ilap_tidy_result(suite);
    return save_as(folder, "suite.json", ilap_report_json, suite, error) &&
           save_as(folder, "index.html", ilap_report_index, suite, error) &&
           save_as(folder, "summary.md", ilap_report_markdown, suite, error);
}

static ilap_job_entry *entry_for(ilap_result *merged, const ilap_job_entry *theirs) {
    ILAP_EACH (entry, &merged->jobs)
        if (ilap_equal(entry->name, theirs->name)) return entry;
    return ilap_add_job_entry(merged, theirs->name, theirs->experiment, "missing");
}

/* Of the very same job, a finished result outranks one that is not. Otherwise the newer wins. */
static bool is_better(const ilap_result *result, const ilap_job_entry *entry) {
    const char *made = result->created, *had = entry->result ? entry->result->created : NULL;
    bool is_done = ilap_is_finished(ilap_outcome_of(result)),
         was_done = ilap_is_finished(entry->status);
    if (had && is_done != was_done && ilap_equal(entry->fingerprint, result->job.fingerprint))
        return is_done;
    return !had || (made && strcmp(made, had) > 0);
}

/* The job's own file is read, since a run that was killed may not have listed its last job. */
static bool merge_job(ilap_result *merged, const char *folder, const ilap_job_entry *theirs,
                      const char *out, ilap_error *error) {
    ilap_arena arena = {0};
    ilap_job_entry *entry = entry_for(merged, theirs);
    const ilap_result *result = ilap_load_job(&arena, folder, theirs->name);
    bool is_current = result && ilap_equal(result->job.fingerprint, theirs->fingerprint),
         saved = true;
    if (is_current && entry->fingerprint && !ilap_equal(entry->fingerprint, theirs->fingerprint))
        ilap_warn(merged, "mixed_jobs",
                  "the folders hold '%s' with different settings, models or runtimes, and only one "
                  "is shown.",
                  theirs->name);
    if (is_current && is_better(result, entry)) {
        ilap_record_job(merged, entry, result);
        saved = !out || ilap_save_job(out, theirs->name, result, error);
    } else if (ilap_equal(entry->status, "missing") && theirs->error) {
        entry->status = theirs->status;
        entry->error = theirs->error;
    }
    ilap_arena_free(&arena);
    return saved;
}

static bool merge_folder(ilap_result *merged, const char *folder, const char *out,
                         ilap_error *error) {
    const char *path = ilap_path_join(merged->arena, folder, "suite.json");
    const ilap_result *share =
        ilap_is_file(path) ? ilap_load_result(merged->arena, path, error) : NULL;
    if (!share && ilap_is_file(path)) return false;
    if (!share || !share->jobs.items)
        return ILAP_FAIL(error, "%s is not a suite's folder: it has no suite.json with jobs",
                         folder);
    if (merged->name && !ilap_equal(merged->name, share->name))
        return ILAP_FAIL(error, "%s is of another suite than '%s'", folder, merged->name);
    /* From the first, so that one folder gives the very page that is in it. */
    if (!merged->inferlap) merged->inferlap = share->inferlap;
    if (!merged->command) merged->command = share->command;
    if (!merged->created) merged->created = share->created;
    merged->name = share->name;
    ILAP_EACH (theirs, &share->jobs)
        if (!merge_job(merged, folder, theirs, out, error)) return false;
    return true;
}

ilap_result *ilap_merge_folders(ilap_arena *arena, const ilap_strings *folders, const char *out,
                                ilap_error *error) {
    ilap_result *merged = ilap_new_result(arena, "suite");
    if (out && !(ilap_make_suite_folder(arena, out, error) && ilap_claim_suite_folder(out, error)))
        return NULL;
    ILAP_EACH (folder, folders)
        if (!merge_folder(merged, *folder, out, error)) return NULL;
    if (folders->count > 1) merged->command = NULL;
    return !out || ilap_save_index(out, merged, error) ? merged : NULL;
}
