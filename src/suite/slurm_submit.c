#include "suite/slurm_submit.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/base/words.h"
#include "core/platform/save.h"
#include "core/platform/signals.h"
#include "core/platform/system.h"
#include "suite/settings.h"

enum { MOST_TIMES_UNANSWERED = 5 };

void ilap_slurm_notice(const ilap_submission *s, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    s->session->notice(s->session->observer.context,
                       ilap_format_list(s->session->arena, format, arguments));
    va_end(arguments);
}

const ilap_assignment *ilap_slurm_need(const ilap_session *session, size_t job,
                                       const ilap_setting *setting) {
    const ilap_assignment *own = ilap_lookup(&session->suite.jobs.items[job].settings, setting);
    return own ? own : ilap_lookup(session->settings, setting);
}

static ilap_strings list_needs(ilap_arena *arena, const ilap_session *session, size_t job) {
    static const ilap_setting *const needs[] = {&ilap_partition_setting, &ilap_constraint_setting,
                                                &ilap_gres_setting};
    ilap_strings words = {0};
    for (size_t i = 0; i < ILAP_COUNT(needs); i++) {
        const ilap_assignment *given = ilap_slurm_need(session, job, needs[i]);
        if (given) ilap_add_flag_words(arena, given, &words);
    }
    return words;
}

const char *ilap_phrase_needs(const ilap_session *session, size_t job) {
    ilap_strings words = list_needs(session->arena, session, job);
    return ilap_quote_words(session->arena, &words);
}

ilap_strings ilap_sbatch_flags(ilap_arena *arena, const ilap_session *session, size_t job) {
    ilap_strings words = list_needs(arena, session, job);
    ILAP_PUSH(arena, &words, "--exclusive");
    ILAP_PUSH(arena, &words, "--nodes=1");
    return words;
}

static const char *phrase_task(ilap_arena *arena, const ilap_session *session, size_t job) {
    const char *fixed[] = {ilap_own_path(arena), "suite", session->path, "--out", session->folder};
    ilap_strings words = {0};
    for (size_t i = 0; i < ILAP_COUNT(fixed); i++) ILAP_PUSH(arena, &words, fixed[i]);
    ILAP_PUSH(arena, &words, ilap_format(arena, "--task=%s", session->suite.jobs.items[job].name));
    ILAP_EACH (given, &session->overrides) ilap_add_flag_words(arena, given, &words);
    return ilap_quote_words(arena, &words);
}

/* Slurm expands a % anywhere in a log's path, and a backslash turns that off for the task's number
 * too. In such a folder the script opens the log, which then lacks Slurm's own remarks. */
static bool opens_own_log(const ilap_submission *s) { return strpbrk(s->folder, "%\\"); }

static bool save_script(ilap_arena *arena, const ilap_submission *s, const ilap_slurm_batch *batch,
                        const char *path, ilap_error *error) {
    ilap_buffer script = {.arena = arena};
    ilap_buffer_puts(&script, "#!/bin/sh\n");
    if (opens_own_log(s))
        ilap_buffer_printf(&script, "exec >>%s/%s.log 2>&1\n", ilap_quote_word(arena, s->folder),
                           batch->is_array ? "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
                                           : "$SLURM_JOB_ID");
    ilap_buffer_printf(&script, "case %s in\n", batch->is_array ? "$SLURM_ARRAY_TASK_ID" : "0");
    ILAP_EACH (member, &batch->members)
        ilap_buffer_printf(&script, "%zu) exec %s ;;\n", ILAP_INDEX(member, &batch->members),
                           phrase_task(arena, s->session, (*member)->job));
    ilap_buffer_puts(&script, "esac\n");
    return ilap_save(path, script.data, script.size, error);
}

static bool call_sbatch(ilap_arena *arena, const ilap_submission *s, const ilap_slurm_batch *batch,
                        const char *script, const char **output, ilap_error *error) {
    ilap_strings words = ilap_sbatch_flags(arena, s->session, batch->members.items[0]->job);
    const char *log = batch->is_array ? "%A_%a.log" : "%j.log";
    /* A task that is requeued adds to its log. */
    const char *fixed[] = {"--parsable", "--open-mode=append",
                           "--job-name", s->name,
                           "--comment",  batch->comment,
                           "--chdir",    opens_own_log(s) ? "/" : s->folder,
                           "--output",   opens_own_log(s) ? "/dev/null" : log};
    for (size_t i = 0; i < ILAP_COUNT(fixed); i++) ILAP_PUSH(arena, &words, fixed[i]);
    if (batch->is_array)
        ILAP_PUSH(arena, &words, ilap_format(arena, "--array=0-%zu", batch->members.count - 1));
    ILAP_PUSH(arena, &words, script);
    return ilap_slurm_call(arena, "sbatch", NULL, &words, output, error);
}

/* `id` starts with the job's number. */
static void take_as_submitted(ilap_submission *s, const ilap_slurm_batch *batch, const char *id,
                              const char *cluster) {
    ilap_arena *arena = s->session->arena;
    const char *number = ilap_strndup(arena, id, strspn(id, "0123456789"));
    ILAP_EACH (member, &batch->members) {
        (*member)->id = batch->is_array ? ilap_format(arena, "%s_%zu", number,
                                                      ILAP_INDEX(member, &batch->members))
                                        : number;
        (*member)->cluster = cluster ? ilap_strdup(arena, cluster) : NULL;
    }
    s->batches++;
    s->times_unanswered = s->times_full_alone = 0;
    ilap_slurm_notice(s, "submitted %s %s%s%s, with %zu job%s", batch->is_array ? "array" : "task",
                      number, cluster ? " on " : "", cluster ? cluster : "", batch->members.count,
                      ilap_plural(batch->members.count));
}

/* The line "NUMBER" or "NUMBER;CLUSTER". Warnings and a site's own remarks come on either side. */
static bool read_number(ilap_arena *arena, ilap_submission *s, const ilap_slurm_batch *batch,
                        const char *output, ilap_error *error) {
    ilap_strings lines = ilap_split(arena, output, '\n');
    ILAP_EACH (line, &lines) {
        const char *rest = *line + strspn(*line, "0123456789");
        if (rest == *line || (*rest && *rest != ';')) continue;
        take_as_submitted(s, batch, *line, *rest && s->clusters ? rest + 1 : NULL);
        return true;
    }
    return ILAP_FAIL(error, "sbatch gave no job number: %s", ilap_trim(arena, output));
}

void ilap_find_unanswered(ilap_submission *s, const ilap_queue *queue) {
    ILAP_EACH (queued, queue) {
        if (!ilap_equal(queued->comment, s->unanswered.comment)) continue;
        take_as_submitted(s, &s->unanswered, queued->id, s->clusters ? queued->cluster : NULL);
        break;
    }
    s->unanswered = (ilap_slurm_batch){0};
}

/* With sbatch's message, which is in `error`. */
static bool fail_batch(const ilap_submission *s, const ilap_slurm_batch *batch, ilap_error *error) {
    const char *refusal = ilap_strdup(s->session->arena, error->message);
    ILAP_EACH (member, &batch->members) {
        ilap_job_entry *entry = &s->session->result->jobs.items[(*member)->job];
        (*member)->is_settled = true;
        entry->status = "failed";
        entry->error = refusal;
        if (!ilap_job_has_ended(s->session, (*member)->job, error)) return false;
    }
    return true;
}

/* A limit that is reached with none of the user's jobs in the queue is not worth waiting on. The
 * last may have ended since sbatch was asked, so that has to be seen twice. */
static bool may_get_room(ilap_arena *arena, ilap_submission *s) {
    ilap_queue queue = {0};
    ILAP_EACH (task, &s->tasks)
        if (task->id && !task->is_settled) return true;
    if (!ilap_list_queue(arena, s->clusters, ilap_format(arena, "--user=%ju", ilap_user_number()),
                         &queue, &(ilap_error){0}))
        return true;
    ILAP_EACH (queued, &queue)
        if (!ilap_is_final_state(queued->state)) return true;
    return ++s->times_full_alone < 2;
}

/* Slurm does not say how many tasks it would take, and several limits apply, of which a user may
 * not be allowed to read all. So an array that is too large for any is halved. */
static bool handle_failure(ilap_arena *arena, ilap_submission *s, const ilap_slurm_batch *batch,
                           ilap_sbatch_failure failure, bool *must_wait, ilap_error *error) {
    size_t size = batch->members.count;
    bool is_full = failure == ILAP_SBATCH_SUBMIT_LIMIT || failure == ILAP_SBATCH_CONTROLLER_FULL;
    if ((failure == ILAP_SBATCH_ARRAY_TOO_LARGE && batch->is_array) || (is_full && size > 1)) {
        s->largest_array = size > 1 ? (size + 1) / 2 : 0;
        return true;
    }
    if (failure == ILAP_SBATCH_CONTROLLER_FULL || (is_full && may_get_room(arena, s))) {
        static const char why[] =
            "Slurm takes no more jobs for now; the rest follow as it has room";
        if (!ilap_contains(&s->waits_told, why)) ilap_slurm_notice(s, "%s", why);
        ilap_push_unique(s->session->arena, &s->waits_told, why);
        *must_wait = true;
        return true;
    }
    if (failure != ILAP_SBATCH_NO_ANSWER || ++s->times_unanswered > MOST_TIMES_UNANSWERED)
        return fail_batch(s, batch, error);
    ilap_slurm_notice(s, "%s; looking for the job in the queue", error->message);
    s->unanswered.comment = ilap_strdup(s->session->arena, batch->comment);
    s->unanswered.is_array = batch->is_array;
    ILAP_EACH (member, &batch->members)
        ILAP_PUSH(s->session->arena, &s->unanswered.members, *member);
    return true;
}

static bool is_due(const ilap_slurm_task *task) { return !task->id && !task->is_settled; }

/* One call of sbatch, for some of the tasks with these needs. */
static bool submit_batch(ilap_arena *arena, ilap_submission *s, const char *needs, bool *must_wait,
                         ilap_error *error) {
    ilap_slurm_batch batch = {.comment =
                                  ilap_format(arena, "inferlap-%jd-%jd-%zu", (intmax_t)time(NULL),
                                              (intmax_t)getpid(), s->batches + 1),
                              .is_array = s->largest_array > 0};
    ILAP_EACH (task, &s->tasks)
        if (is_due(task) && ilap_equal(task->needs, needs) &&
            batch.members.count < ILAP_MAX(s->largest_array, 1))
            ILAP_PUSH(arena, &batch.members, task);
    if (!batch.members.items) return true;
    const char *script = ilap_format(arena, "%s/array-%zu.sh", s->folder, s->batches + 1), *output;
    if (!save_script(arena, s, &batch, script, error)) return false;
    return call_sbatch(arena, s, &batch, script, &output, error)
               ? read_number(arena, s, &batch, output, error)
               : handle_failure(arena, s, &batch, ilap_read_sbatch_failure(output), must_wait,
                                error);
}

bool ilap_submit_tasks(ilap_submission *s, ilap_error *error) {
    ilap_arena arena = {0};
    ilap_strings waiting = {0}; /* by their needs, since a partition can have a limit of its own */
    bool sound = true;
    ILAP_EACH (task, &s->tasks)
        while (sound && is_due(task) && !ilap_contains(&waiting, task->needs) &&
               !s->unanswered.comment && !ilap_interrupted()) {
            bool must_wait = false;
            sound = submit_batch(&arena, s, task->needs, &must_wait, error);
            if (must_wait) ILAP_PUSH(&arena, &waiting, task->needs);
        }
    ilap_arena_free(&arena);
    return sound;
}
