#include "suite/folder.h"

#include "base/text.h"
#include "html/html.h"
#include "model/hash.h"
#include "platform/save.h"
#include "report/json.h"
#include "report/markdown.h"
#include "report/view.h"
#include "result/build.h"
#include "result/json.h"
#include "result/outcome.h"
#include "saved/load.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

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
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return true;
    close(fd);
    ilap_error_set(error, "another inferlap is running a suite into %s", folder);
    return ILAP_HINT(error, "Wait for it, or name another folder with --out.");
}

json_t *ilap_load_job(const char *folder, const char *name) {
    ilap_arena arena = {0};
    ilap_error ignored;
    json_t *result = ilap_load_result(
        ilap_path_join(&arena, folder, ilap_job_file(&arena, name, ".json")), &ignored);
    ilap_arena_free(&arena);
    if (ilap_is(result, "job.name", name) && ilap_view_of(result) && !ilap_get(result, "jobs"))
        return result;
    json_decref(result);
    return NULL;
}

static bool save_as(const char *folder, const char *file,
                    void (*write)(ilap_buffer *, const json_t *), const json_t *result,
                    ilap_error *error) {
    ilap_arena arena = {0};
    ilap_buffer text = {.arena = &arena};
    write(&text, result);
    bool saved = ilap_save_or_rescue(ilap_path_join(&arena, folder, file), strrchr(file, '.'),
                                     text.data, text.size, error);
    ilap_arena_free(&arena);
    return saved;
}

static bool keep_earlier(ilap_arena *arena, const char *folder, const char *name,
                         const json_t *result, ilap_error *error) {
    json_t *earlier = ilap_load_job(folder, name);
    bool kept = true;
    if (earlier && ilap_is_finished(ilap_outcome_of(earlier)) && !json_equal(earlier, result)) {
        const char *created = ilap_get_text(earlier, "created"),
                   *stamp = ilap_replace_char(
                       arena, ilap_replace_char(arena, created ? created : "", ':', '-'), '/', '-');
        ilap_make_folders(arena, ilap_path_join(arena, folder, "jobs/earlier"), 0777);
        kept = save_as(folder,
                       ilap_format(arena, "jobs/earlier/%s.%.20s.json",
                                   ilap_path_name(ilap_job_file(arena, name, "")), stamp),
                       ilap_report_json, earlier, error);
    }
    json_decref(earlier);
    return kept;
}

bool ilap_save_job(const char *folder, const char *name, const json_t *result, ilap_error *error) {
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

/* The samples stay in the job's own file. */
static json_t *figures_of(const json_t *result) {
    json_t *figures = json_copy((json_t *)result),
           *variants = ilap_set(figures, "variants", json_array());
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        json_t *copy = json_copy(variant), *profile = json_copy(ilap_get(variant, "profile"));
        json_object_del(copy, "launches");
        json_object_del(profile, "launches");
        json_object_del(profile, "call");
        ilap_set(copy, "profile", profile);
        json_array_append_new(variants, copy);
    }
    return figures;
}

void ilap_record_job(json_t *entry, const json_t *result) {
    ilap_arena arena = {0};
    ilap_set_text(entry, "status", ilap_outcome_of(result));
    ilap_set_text(entry, "page", ilap_job_file(&arena, ilap_get_text(entry, "name"), ".html"));
    ilap_set_text(entry, "fingerprint", ilap_get_text(result, "job.fingerprint"));
    ilap_set(entry, "result", figures_of(result));
    json_object_del(entry, "error");
    ilap_arena_free(&arena);
}

bool ilap_save_index(const char *folder, const json_t *suite, ilap_error *error) {
    return save_as(folder, "suite.json", ilap_report_json, suite, error) &&
           save_as(folder, "index.html", ilap_report_index, suite, error) &&
           save_as(folder, "summary.md", ilap_report_markdown, suite, error);
}

static json_t *entry_for(json_t *merged, const json_t *theirs) {
    ILAP_EACH_JSON (entry, ilap_get(merged, "jobs"))
        if (json_equal(ilap_get(entry, "name"), ilap_get(theirs, "name"))) return entry;
    json_t *entry = ilap_add_object(merged, "jobs");
    ilap_set_text(entry, "name", ilap_get_text(theirs, "name"));
    ilap_set_text(entry, "experiment", ilap_get_text(theirs, "experiment"));
    ilap_set_text(entry, "status", "missing");
    return entry;
}

/* Of the very same job, a finished result outranks one that is not. Otherwise the newer wins. */
static bool is_better(const json_t *result, const json_t *entry) {
    const char *made = ilap_get_text(result, "created"),
               *had = ilap_get_text(entry, "result.created");
    bool is_done = ilap_is_finished(ilap_outcome_of(result)),
         was_done = ilap_is_finished(ilap_get_text(entry, "status"));
    if (had && is_done != was_done &&
        ilap_is(entry, "fingerprint", ilap_get_text(result, "job.fingerprint")))
        return is_done;
    return !had || (made && strcmp(made, had) > 0);
}

/* The job's own file is read, since a run that was killed may not have listed its last job. */
static bool merge_job(json_t *merged, const char *folder, const json_t *theirs, const char *out,
                      ilap_error *error) {
    const char *name = ilap_get_text(theirs, "name");
    json_t *entry = entry_for(merged, theirs), *result = ilap_load_job(folder, name);
    bool is_current =
             result && ilap_is(result, "job.fingerprint", ilap_get_text(theirs, "fingerprint")),
         saved = true;
    if (is_current && ilap_get(entry, "fingerprint") &&
        !json_equal(ilap_get(entry, "fingerprint"), ilap_get(theirs, "fingerprint")))
        ilap_warn(merged, "mixed_jobs",
                  "the folders hold '%s' with different settings, models or runtimes, and only one "
                  "is shown.",
                  name);
    if (is_current && is_better(result, entry)) {
        ilap_record_job(entry, result);
        saved = !out || ilap_save_job(out, name, result, error);
    } else if (ilap_is(entry, "status", "missing") && ilap_get(theirs, "error")) {
        ilap_set_text(entry, "status", ilap_get_text(theirs, "status"));
        ilap_set_text(entry, "error", ilap_get_text(theirs, "error"));
    }
    json_decref(result);
    return saved;
}

static bool merge_folder(json_t *merged, const char *folder, const char *out, ilap_error *error) {
    ilap_arena arena = {0};
    const char *path = ilap_path_join(&arena, folder, "suite.json");
    json_t *share = ilap_is_file(path) ? ilap_load_result(path, error) : NULL;
    bool sound = share && ilap_get(share, "jobs");
    if (!ilap_is_file(path) || (share && !sound))
        ilap_error_set(error, "%s is not a suite's folder: it has no suite.json with jobs", folder);
    if (sound && ilap_get(merged, "name") &&
        !json_equal(ilap_get(merged, "name"), ilap_get(share, "name")))
        sound = ILAP_FAIL(error, "%s is of another suite than '%s'", folder,
                          ilap_get_text(merged, "name"));
    /* From the first, so that one folder gives the very page that is in it. */
    static const char *const shared[] = {"inferlap", "command", "created", "name"};
    for (size_t i = 0; i < ILAP_COUNT(shared); i++)
        if (!ilap_get(merged, shared[i]))
            ilap_set_text(merged, shared[i], ilap_get_text(share, shared[i]));
    ILAP_EACH_JSON (theirs, ilap_get(share, "jobs"))
        sound = sound && merge_job(merged, folder, theirs, out, error);
    json_decref(share);
    ilap_arena_free(&arena);
    return sound;
}

json_t *ilap_merge_folders(const ilap_strings *folders, const char *out, ilap_error *error) {
    ilap_arena arena = {0};
    json_t *merged = json_pack("{s:i, s:s}", "format", ILAP_RESULT_FORMAT, "experiment", "suite");
    bool sound =
        !out || (ilap_make_suite_folder(&arena, out, error) && ilap_claim_suite_folder(out, error));
    ILAP_EACH (folder, folders) sound = sound && merge_folder(merged, *folder, out, error);
    if (folders->count > 1) json_object_del(merged, "command");
    sound = sound && (!out || ilap_save_index(out, merged, error));
    ilap_arena_free(&arena);
    if (!sound) json_decref(merged);
    return sound ? merged : NULL;
}
