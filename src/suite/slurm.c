#include "suite/slurm.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "core/base/text.h"
#include "core/platform/save.h"
#include "core/platform/signals.h"
#include "core/platform/suspend.h"
#include "discovery/hash.h"
#include "suite/folder.h"
#include "suite/settings.h"
#include "suite/slurm_submit.h"

/* A shared file system can show a node's file this much later. */
#define FILE_DELAY_NS (60 * ILAP_S)
#define LONGEST_SILENCE_NS (600 * ILAP_S)
/* Twice the time that Slurm gives a cancelled task by default. */
#define LONGEST_COMPLETING_NS (60 * ILAP_S)
/* Our own state, for a task that squeue no longer lists. */
#define FORGOTTEN "FORGOTTEN"

static ilap_submission submission_for(ilap_session *session) {
    ilap_arena *arena = session->arena;
    const char *shard = ilap_text_of(session->settings, &ilap_shard_setting);
    const char *hash =
        ilap_hash_text(arena, ilap_format(arena, "%s %s", ilap_path_resolve(arena, session->folder),
                                          shard ? shard : ""));
    return (ilap_submission){.session = session,
                             .name = ilap_format(arena, "inferlap-%.8s", hash),
                             .folder = ilap_path_join(arena, session->folder, "slurm"),
                             .clusters = ilap_slurm_clusters(),
                             .largest_array = session->to_do.count};
}

/* It says where the last run sent its tasks, since the next may have other variables. */
static const char *clusters_file(const ilap_submission *s) {
    return ilap_format(s->session->arena, "%s/%s.clusters", s->folder, s->name);
}

static bool list_tasks(ilap_arena *arena, const ilap_submission *s, ilap_queue *queue,
                       ilap_error *error) {
    return ilap_list_queue(arena, s->clusters, ilap_format(arena, "--name=%s", s->name), queue,
                           error);
}

/* Less often as time goes on, to spare the controller. */
static void pause_between_questions(uint64_t began_ns) {
    ilap_sleep_ms((int)fmin(500 + ilap_since_ns(began_ns) / ILAP_MS / 20, 30000));
}

static const char *name_of(const ilap_submission *s, const ilap_slurm_task *task) {
    return s->session->suite.jobs.items[task->job].name;
}

static const char *identify_file(ilap_arena *arena, const ilap_session *session, size_t job) {
    struct stat status = {0};
    /* Listing the folder makes NFS look again. */
    ilap_list_folder(arena, ilap_path_join(arena, session->folder, "jobs"));
    stat(ilap_path_join(arena, session->folder,
                        ilap_job_file(arena, session->suite.jobs.items[job].name, ".json")),
         &status);
    return ilap_format(arena, "%ju %jd", (uintmax_t)status.st_ino, (intmax_t)status.st_mtime);
}

/* Slurm calls a task FAILED for any exit code but 0, though 1, 3 and 4 come with a result. */
static bool may_have_saved(const ilap_slurm_task *task) {
    if (ilap_equal(task->state, "FAILED"))
        return task->exit_code == 1 || task->exit_code == 3 || task->exit_code == 4;
    return ilap_equal(task->state, "COMPLETED") || ilap_equal(task->state, FORGOTTEN);
}

static const char *phrase_ending(const ilap_submission *s, const ilap_slurm_task *task,
                                 const char *log) {
    const char *remedy = ilap_equal(task->state, "TIMEOUT") ? "; SBATCH_TIMELIMIT gives it longer"
                         : ilap_equal(task->state, "OUT_OF_MEMORY")
                             ? "; SBATCH_MEM_PER_NODE=0 gives it all of the node's memory"
                             : "";
    return ilap_format(s->session->arena,
                       "Slurm's task %s ended as %s before it had a whole result%s%s%s", task->id,
                       task->state, remedy, ilap_is_file(log) ? "; see " : "",
                       ilap_is_file(log) ? log : "");
}

/* A task that has ended is settled by its result's file, or by the lack of a new one. */
static bool settle(ilap_arena *arena, const ilap_submission *s, ilap_slurm_task *task,
                   ilap_error *error) {
    ilap_session *session = s->session;
    ilap_job_entry *entry = &session->result->jobs.items[task->job];
    const char *log = ilap_format(arena, "%s/%s.log", s->folder, task->id);
    bool is_new = !ilap_equal(identify_file(arena, session, task->job), task->old_file);
    ilap_arena loaded = {0};
    const ilap_result *result =
        is_new ? ilap_load_job(&loaded, session->folder, entry->name) : NULL;
    /* An interrupted one may be from before the task was requeued. */
    bool is_whole = result && !ilap_equal(ilap_outcome_of(result), "interrupted");
    /* A task that is cancelled while it waits leaves no record, and no log. */
    if (ilap_equal(task->state, FORGOTTEN) && !task->has_run && !is_new && !ilap_is_file(log))
        task->state = "CANCELLED";
    if (!task->ended_ns) task->ended_ns = ilap_awake_ns();
    task->is_settled =
        is_whole || !may_have_saved(task) || ilap_since_ns(task->ended_ns) >= FILE_DELAY_NS;
    if (task->is_settled && result) {
        if (!ilap_equal(result->job.fingerprint, entry->fingerprint))
            ilap_warn(session->result, "task_differs",
                      "'%s' ran with other settings, models or runtimes than were checked here, so "
                      "a rerun measures it again. Its files or variables differ on the node, or "
                      "changed while it waited.",
                      entry->name);
        ilap_record_job(session->result, entry, result);
    }
    ilap_arena_free(&loaded);
    if (!task->is_settled) return true;
    /* Slurm signals the workers too, and one that it kills first looks like a failed variant. */
    bool was_ended = !may_have_saved(task) && !ilap_equal(task->state, "FAILED");
    if (!is_whole || (was_ended && ilap_equal(entry->status, "failed"))) {
        entry->status = ilap_equal(task->state, "CANCELLED") ? "cancelled" : "lost";
        entry->error = phrase_ending(s, task, log);
    }
    return ilap_job_has_ended(session, task->job, error);
}

/* Once for each reason, unless it is only that others go first. */
static void tell_wait(ilap_submission *s, const ilap_slurm_task *task, const char *reason) {
    const char *usual[] = {"None", "Priority", "Resources", "BeginTime"};
    if (ilap_contains(&(ilap_strings){usual, ILAP_COUNT(usual), 0}, reason) ||
        ilap_contains(&s->waits_told, reason))
        return;
    ILAP_PUSH(s->session->arena, &s->waits_told, ilap_strdup(s->session->arena, reason));
    ilap_slurm_notice(s, "%s: waiting as %s (%s)", name_of(s, task), task->id, reason);
}

static void note_state(ilap_submission *s, ilap_slurm_task *task, const ilap_queue *queue) {
    const ilap_queued_task *found = NULL;
    ILAP_EACH (queued, queue)
        if (ilap_equal(queued->id, task->id) &&
            (!task->cluster || ilap_equal(queued->cluster, task->cluster)))
            found = queued;
    if (!found) {
        if (!task->ended_ns) task->state = FORGOTTEN;
        return;
    }
    if (ilap_equal(found->state, "PENDING")) tell_wait(s, task, found->reason);
    if (ilap_equal(found->state, task->state)) return;
    task->state = ilap_strdup(s->session->arena, found->state);
    task->exit_code = found->exit_code;
    task->ended_ns = 0;
    bool is_running = ilap_equal(task->state, "RUNNING");
    if (is_running || ilap_equal(task->state, "SUSPENDED"))
        ilap_slurm_notice(s, "%s: %s as %s", name_of(s, task), is_running ? "running" : "suspended",
                          task->id);
    if (task->has_run && ilap_equal(task->state, "PENDING"))
        ilap_slurm_notice(s, "%s: requeued as %s", name_of(s, task), task->id);
    task->has_run |= is_running;
}

static bool take_news(ilap_arena *arena, ilap_submission *s, const ilap_queue *queue,
                      ilap_error *error) {
    ilap_find_unanswered(s, queue);
    ILAP_EACH (task, &s->tasks) {
        if (!task->id || task->is_settled) continue;
        note_state(s, task, queue);
        bool is_over = ilap_is_final_state(task->state) || ilap_equal(task->state, FORGOTTEN);
        if (is_over && !settle(arena, s, task, error)) return false;
    }
    return ilap_submit_tasks(s, error);
}

static bool is_done(const ilap_submission *s) {
    ILAP_EACH (task, &s->tasks)
        if (!task->is_settled) return false;
    return true;
}

static bool follow(ilap_submission *s, ilap_error *error) {
    uint64_t began_ns = ilap_awake_ns(), heard_ns = began_ns;
    bool sound = ilap_submit_tasks(s, error), was_answered = true;
    while (sound && !is_done(s) && !ilap_interrupted()) {
        ilap_arena arena = {0};
        ilap_queue queue = {0};
        pause_between_questions(began_ns);
        bool is_answered = list_tasks(&arena, s, &queue, error);
        if (!is_answered && was_answered)
            ilap_slurm_notice(s, "%s; asking again for up to %.0f min", error->message,
                              LONGEST_SILENCE_NS / ILAP_S / 60);
        sound = is_answered ? take_news(&arena, s, &queue, error)
                            : ilap_since_ns(heard_ns) < LONGEST_SILENCE_NS;
        if (is_answered) heard_ns = ilap_awake_ns();
        was_answered = is_answered;
        ilap_arena_free(&arena);
    }
    return sound;
}

static bool is_live_on(const ilap_slurm_task *task, const char *cluster) {
    return task->id && !task->is_settled && ilap_equal(task->cluster, cluster);
}

static const char *phrase_scancel(const ilap_submission *s) {
    return ilap_format(s->session->arena, "scancel %s%s%s--name %s",
                       s->clusters ? "--clusters " : "", s->clusters ? s->clusters : "",
                       s->clusters ? " " : "", s->name);
}

static void cancel_on(ilap_submission *s, const char *cluster) {
    ilap_arena *arena = s->session->arena;
    ilap_strings numbers = {0};
    const char *output;
    ilap_error error;
    ILAP_EACH (task, &s->tasks)
        if (is_live_on(task, cluster))
            ilap_push_unique(arena, &numbers,
                             ilap_strndup(arena, task->id, strcspn(task->id, "_")));
    if (!ilap_slurm_call(arena, "scancel", cluster, &numbers, &output, &error)) {
        ilap_slurm_notice(s, "%s; run '%s'", error.message, phrase_scancel(s));
        return;
    }
    ilap_slurm_notice(s, "cancelled %s", ilap_join(arena, &numbers, " "));
    ILAP_EACH (task, &s->tasks) {
        if (!is_live_on(task, cluster)) continue;
        task->state = "CANCELLED";
        settle(arena, s, task, &error);
    }
}

static void cancel(ilap_submission *s) {
    ilap_arena *arena = s->session->arena;
    ilap_strings clusters = {0};
    ilap_queue queue = {0};
    ilap_error error;
    if (s->unanswered.comment && !list_tasks(arena, s, &queue, &error))
        ilap_slurm_notice(s, "%s; run '%s'", error.message, phrase_scancel(s));
    ilap_find_unanswered(s, &queue);
    ILAP_EACH (task, &s->tasks)
        if (task->id && !task->is_settled) ilap_push_unique(arena, &clusters, task->cluster);
    ILAP_EACH (cluster, &clusters) cancel_on(s, *cluster);
}

/* A task that is COMPLETING may still save a result, or be on its way back into the queue. That is
 * soon over, so it is waited for. */
static bool count_live_tasks(const ilap_submission *s, size_t *live, ilap_error *error) {
    for (uint64_t began_ns = ilap_awake_ns();; pause_between_questions(began_ns)) {
        ilap_queue queue = {0};
        size_t completing = 0;
        if (!list_tasks(s->session->arena, s, &queue, error)) return false;
        *live = 0;
        ILAP_EACH (queued, &queue) {
            *live += !ilap_is_final_state(queued->state);
            completing += ilap_equal(queued->state, "COMPLETING");
        }
        if (!completing || completing < *live || ilap_interrupted() ||
            ilap_since_ns(began_ns) >= LONGEST_COMPLETING_NS)
            return true;
    }
}

bool ilap_check_queue(ilap_session *session, bool will_submit, ilap_error *error) {
    ilap_submission s = submission_for(session);
    size_t live = 0;
    if (!ilap_is_folder(s.folder) || !ilap_find_program(session->arena, "squeue")) return true;
    const char *earlier = ilap_read_text(session->arena, clusters_file(&s));
    if (earlier) s.clusters = *earlier ? earlier : NULL;
    if (!count_live_tasks(&s, &live, error)) {
        ilap_error_context(error, "cannot tell whether an earlier run still has tasks in Slurm");
        if (will_submit)
            return ILAP_HINT(error, "Try again later. If it surely has none, remove %s.", s.folder);
        ilap_slurm_notice(&s, "%s", error->message);
        return true;
    }
    if (!live) return true;
    ilap_error_set(error, "an earlier run of this suite still has %zu task%s in Slurm", live,
                   ilap_plural(live));
    return ILAP_HINT(error, "Run this again once they have ended, or first run '%s'.",
                     phrase_scancel(&s));
}

bool ilap_run_on_slurm(ilap_session *session, ilap_error *error) {
    ilap_arena *arena = session->arena;
    ilap_submission s = submission_for(session);
    const char *clusters = s.clusters ? s.clusters : "";
    if (!ilap_make_folders(arena, s.folder, 0777))
        return ILAP_FAIL(error, "cannot make the folder %s: %s", s.folder, strerror(errno));
    if (!ilap_save(clusters_file(&s), clusters, strlen(clusters), error)) return false;
    /* They are shown at the end too, which may be hours away. */
    ILAP_EACH (warning, &session->result->warnings) ilap_slurm_notice(&s, "%s", warning->message);
    ILAP_EACH (job, &session->to_do)
        ILAP_PUSH(arena, &s.tasks,
                  {.job = *job,
                   .needs = ilap_phrase_needs(session, *job),
                   .old_file = identify_file(arena, session, *job)});
    bool sound = follow(&s, error);
    if (!sound || ilap_interrupted()) cancel(&s);
    return sound;
}
