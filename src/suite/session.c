#include "suite/session.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/suggest.h"
#include "core/base/text.h"
#include "core/platform/signals.h"
#include "discovery/hash.h"
#include "measuring/job/job.h"
#include "measuring/runner/capture.h"
#include "plan/command_settings.h"
#include "plan/keys.h"
#include "result/fields.h"
#include "result/load.h"
#include "suite/defaults.h"
#include "suite/folder.h"
#include "suite/prepare.h"
#include "suite/settings.h"

/* Flags were typed in another folder than the one that jobs run in. */
static void take_overrides(ilap_session *session) {
    ILAP_EACH (given, session->settings) {
        if (given->source != ILAP_FROM_FLAG || !ilap_is_for_jobs(given->setting)) continue;
        ilap_assignment own = *given;
        own.is_optional = true;
        ILAP_EACH (value, &own.sweep) {
            if (!ilap_names_path(own.setting, *value, *value)) continue;
            *value = ilap_path_absolute(session->arena, *value);
            own.text = own.sweep.items[0];
        }
        ILAP_PUSH(session->arena, &session->overrides, own);
    }
}

static bool select_shard(const ilap_session *session, bool *selected, ilap_error *error) {
    const ilap_assignment *shard = ilap_lookup(session->settings, &ilap_shard_setting);
    ilap_strings sides = ilap_split(session->arena, shard ? shard->text : "1/1", '/');
    int64_t share, shares, position = 0;
    if (sides.count != 2 || !ilap_parse_integer(sides.items[0], &share, error) ||
        !ilap_parse_integer(sides.items[1], &shares, error) || share < 1 || share > shares)
        return ILAP_FAIL(error, "--shard takes I/N, with I from 1 to N, such as 2/4");
    for (size_t i = 0; i < session->suite.jobs.count; i++)
        if (selected[i]) selected[i] = position++ % shares == share - 1;
    return true;
}

/* A task inherits the environment of the run that submitted it, whose choice of jobs is not its
 * own. */
static bool select_task(const ilap_session *session, bool *selected, ilap_error *error) {
    const ilap_assignment *task = ilap_lookup(session->settings, &ilap_task_setting);
    ILAP_EACH (given, session->settings) {
        bool conflicts = given->setting == &ilap_only_setting ||
                         given->setting == &ilap_shard_setting ||
                         (given->setting == &ilap_slurm_setting && given->number != 0);
        if (conflicts && given->source >= task->source)
            return ILAP_FAIL(error, "%s runs one job here, so it cannot go with %s", task->origin,
                             given->origin);
    }
    ILAP_EACH (job, &session->suite.jobs)
        if (ilap_equal(job->name, session->task))
            return selected[ILAP_INDEX(job, &session->suite.jobs)] = true;
    return ILAP_FAIL(error, "--task: there is no job named '%s'", session->task);
}

static bool select_jobs(const ilap_session *session, bool *selected, ilap_error *error) {
    const ilap_assignment *only = ilap_lookup(session->settings, &ilap_only_setting);
    ilap_strings names = {0}, wanted = only ? only->sweep : names;
    ILAP_EACH (job, &session->suite.jobs) {
        selected[job - session->suite.jobs.items] =
            !only || ilap_contains(&wanted, job->name) || ilap_contains(&wanted, job->family);
        ilap_push_unique(session->arena, &names, job->family);
        ilap_push_unique(session->arena, &names, job->name);
    }
    ILAP_EACH (name, &wanted) {
        if (ilap_contains(&names, *name)) continue;
        ilap_error_set(error, "--only: there is no job named '%s'", *name);
        return ilap_hint_names(error, *name, &names, "The jobs are");
    }
    return select_shard(session, selected, error);
}

/* A job of another share may need what this machine lacks, so it is prepared only to see whether a
 * result that lies here still holds. */
static bool check_job(ilap_session *session, size_t index, bool is_selected, ilap_error *error) {
    const ilap_suite_job *from = &session->suite.jobs.items[index];
    ilap_job_entry *entry =
        ilap_add_job_entry(session->result, from->name, from->experiment->kind.name,
                           is_selected ? "pending" : "skipped");
    ilap_arena arena = {0};
    ilap_job job;
    const ilap_result *saved = is_selected || session->has_index
                                   ? ilap_load_job(&arena, session->folder, from->name)
                                   : NULL;
    bool is_ready = (is_selected || saved) &&
                    ilap_prepare_suite_job(&arena, from, session->scratch, &job, error);
    if (is_ready) {
        ilap_note_defaults_used(session->arena, from, &job, &session->used);
        ilap_strings files = {0};
        ilap_list_files_read(&arena, &job, &files);
        ILAP_EACH (file, &files)
            if (!ilap_contains(&session->files_read, *file))
                ILAP_PUSH(session->arena, &session->files_read, ilap_strdup(session->arena, *file));
        entry->fingerprint = ilap_strdup(session->arena, ilap_fingerprint(&arena, from, &job));
        bool is_current = saved && ilap_equal(saved->job.fingerprint, entry->fingerprint);
        bool is_finished = is_current && ilap_is_finished(ilap_outcome_of(saved));
        bool is_due = is_selected && (!is_finished || session->task ||
                                      ilap_is_on(session->settings, &ilap_redo_setting));
        if (is_current && !is_due) ilap_record_job(session->result, entry, saved);
        if (is_due) {
            ILAP_PUSH(session->arena, &session->to_do, index);
            entry->reason = !saved        ? "new"
                            : !is_current ? "changed"
                            : is_finished ? "redo"
                                          : ilap_outcome_of(saved);
            entry->variants = (double)job.plan.variants.count;
            entry->budget_ns = job.budget.budget_ns;
            entry->limit_ns = job.budget.limit_ns;
        }
    }
    ilap_arena_free(&arena);
    return is_ready || !is_selected;
}

static ilap_selection selection_of(const ilap_session *session) {
    return ilap_lookup(session->settings, &ilap_shard_setting)  ? ILAP_SHARE_OF_JOBS
           : ilap_lookup(session->settings, &ilap_only_setting) ? ILAP_NAMED_JOBS
                                                                : ILAP_ALL_JOBS;
}

static bool check_owner(const ilap_session *session, ilap_error *error) {
    ilap_error ignored;
    const ilap_result *earlier = ilap_load_result(
        session->arena, ilap_path_join(session->arena, session->folder, "suite.json"), &ignored);
    return !earlier || !earlier->name || ilap_equal(earlier->name, session->result->name) ||
           !ilap_lookup(session->settings, &ilap_out_setting) ||
           ILAP_FAIL(error,
                     "%s holds the results of the suite '%s'; name another folder with --out",
                     session->folder, earlier->name);
}

bool ilap_open_session(ilap_session *session, const char *path, const char *command,
                       ilap_error *error) {
    ilap_arena *arena = session->arena;
    const char *out = ilap_text_of(session->settings, &ilap_out_setting),
               *file = ilap_path_name(path), *dot = strrchr(file, '.');
    if (!ilap_is_file(path))
        return ILAP_FAIL(error, "%s %s", path,
                         ilap_is_folder(path) ? "is a folder, not a suite's file"
                                              : "does not exist");
    session->path = ilap_path_absolute(arena, path);
    session->folder = ilap_path_absolute(
        arena, out ? out
                   : ilap_format(arena, "%.*s-results",
                                 (int)((dot ? dot : file + strlen(file)) - path), path));
    session->task = ilap_text_of(session->settings, &ilap_task_setting);
    session->has_index = !session->task && ilap_is_on(session->settings, &ilap_index_setting);
    take_overrides(session);
    if (chdir(ilap_path_folder(arena, path)) != 0)
        return ILAP_FAIL(error, "cannot enter the folder of %s: %s", path, strerror(errno));
    if (!ilap_read_suite(arena, file, &session->overrides, &session->suite, error)) return false;

    bool *selected = ILAP_NEW(arena, bool, session->suite.jobs.count),
         sound = (session->task ? select_task : select_jobs)(session, selected, error);
    session->result = ilap_begin_result(arena, "suite", command, NULL);
    session->result->name = ilap_valid_utf8(arena, session->suite.name);
    session->result->dry_run = ilap_is_on(session->settings, &ilap_dry_run_setting);
    session->files_read = ilap_glob(arena, session->folder, "jobs/*.json");
    sound = sound && check_owner(session, error);
    ilap_remember_hashes(arena);
    for (size_t i = 0; sound && i < session->suite.jobs.count; i++)
        sound = check_job(session, i, selected[i], error);
    ilap_remember_hashes(NULL);
    return sound && (session->task ||
                     ilap_check_defaults(&session->suite, &session->overrides, &session->used,
                                         selection_of(session), session->result, error));
}

bool ilap_job_has_ended(ilap_session *session, size_t job, ilap_error *error) {
    ilap_job_entry *entry = &session->result->jobs.items[job];
    entry->reason = NULL;
    entry->variants = entry->budget_ns = entry->limit_ns = NAN;
    session->notice(session->observer.context,
                    ilap_format(session->arena, "%s: %s", entry->name, entry->status));
    return !session->has_index || ilap_save_index(session->folder, session->result, error);
}

/* Prepared afresh, since a model may have changed since the check, and hashing warms its pages. */
static bool run_job(ilap_session *session, size_t index, ilap_error *error) {
    const ilap_suite_job *from = &session->suite.jobs.items[index];
    ilap_job_entry *entry = &session->result->jobs.items[index];
    ilap_result *result = NULL;
    ilap_arena arena = {0};
    ilap_job job;
    const char *scratch = ilap_format(&arena, "%s/job", session->scratch), *fingerprint = NULL;
    mkdir(scratch, 0700);
    if (ilap_prepare_suite_job(&arena, from, scratch, &job, error) &&
        ilap_check_capture(&arena, &job.plan.settings, error)) {
        fingerprint = ilap_fingerprint(&arena, from, &job);
        result = ilap_run_job(&arena, &job, session->observer, error);
    }
    ilap_remove_tree(scratch);
    bool saved = true;
    if (result && ilap_interrupted() && !ilap_has_findings(result) &&
        ilap_is_file(
            ilap_path_join(&arena, session->folder, ilap_job_file(&arena, from->name, ".json")))) {
        entry->status = "interrupted";
    } else if (result) {
        result->job = (ilap_job_mark){from->name, fingerprint};
        if (session->shared_node) ilap_warn(result, "shared_node", "%s", session->shared_node);
        saved = ilap_save_job(session->folder, from->name, result, error);
        ilap_record_job(session->result, entry, result);
    } else if (!ilap_interrupted()) {
        entry->status = "failed";
        entry->error = ilap_strdup(session->arena, error->message);
    }
    ilap_arena_free(&arena);
    return saved && ilap_job_has_ended(session, index, error);
}

bool ilap_run_here(ilap_session *session, ilap_error *error) {
    ILAP_EACH (index, &session->to_do) {
        if (ilap_interrupted()) break;
        session->notice(session->observer.context,
                        ilap_format(session->arena, "[%td/%zu] %s",
                                    index - session->to_do.items + 1, session->to_do.count,
                                    session->suite.jobs.items[*index].name));
        if (!run_job(session, *index, error)) return false;
    }
    return true;
}
