#include "suite/slurm.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "core/base/text.h"
#include "core/base/words.h"
#include "core/platform/save.h"
#include "core/platform/signals.h"
#include "core/platform/suspend.h"
#include "discovery/hash.h"
#include "suite/folder.h"
#include "suite/settings.h"

/* A shared file system can show a node's file this much later. */
#define FILE_DELAY_NS (60 * ILAP_S)
#define LONGEST_SILENCE_NS (600 * ILAP_S)

typedef struct {
    size_t job;
    const char *id; /* "ARRAY_INDEX"; NULL until it is submitted */
    const char *state;
    const char *old_file; /* what told its result's file apart before it ran */
    uint64_t ended_ns;
    bool is_settled;
} task;

typedef struct {
    ilap_session *session;
    ilap_arena *arena;
    const char *name; /* of all this folder's Slurm jobs */
    ILAP_LIST(task) tasks;
    ilap_strings arrays;
} submission;

/* Even after Ctrl-C, or what it had submitted would be unknown. */
static bool call(ilap_arena *arena, const char *program, const ilap_strings *arguments,
                 const char **output, ilap_error *error) {
    ilap_command command = {.outlasts_interrupt = true};
    const char *path = ilap_find_program(arena, program);
    ILAP_PUSH(arena, &command.arguments, path ? path : program);
    ILAP_EACH (word, arguments) ILAP_PUSH(arena, &command.arguments, *word);
    if (ilap_process_run(arena, &command, output, error)) return true;
    return **output ? ILAP_FAIL(error, "%s failed: %s", program, ilap_trim(arena, *output)) : false;
}

/* One line for each task: "ARRAY_INDEX STATE". By name, since a number that Slurm has forgotten is
 * an error that cannot be told from others. */
static bool list_tasks(ilap_arena *arena, const submission *s, const char *states,
                       ilap_strings *lines, ilap_error *error) {
    const char *words[] = {"--noheader", "--array", "--format=%i %T", "--name", s->name,
                           "--states",   states},
               *output;
    if (!call(arena, "squeue", &(ilap_strings){words, ILAP_COUNT(words), 0}, &output, error))
        return false;
    ilap_strings all = ilap_split(arena, output, '\n');
    ILAP_EACH (line, &all)
        if (isdigit((unsigned char)**line) && strchr(*line, ' ')) ILAP_PUSH(arena, lines, *line);
    return true;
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

static ilap_strings needs_of(const submission *s, const task *t) {
    static const ilap_setting *const needs[] = {&ilap_partition_setting, &ilap_constraint_setting,
                                                &ilap_gres_setting};
    ilap_strings words = {0};
    for (size_t i = 0; i < ILAP_COUNT(needs); i++) {
        const ilap_assignment *given =
            ilap_lookup(&s->session->suite.jobs.items[t->job].settings, needs[i]);
        if (!given) given = ilap_lookup(s->session->settings, needs[i]);
        if (given) ilap_add_flag_words(s->arena, given, &words);
    }
    return words;
}

static const char *phrase_task(const submission *s, const task *t) {
    const ilap_session *session = s->session;
    const char *fixed[] = {ilap_own_path(s->arena), "suite", session->path, "--out",
                           session->folder};
    ilap_strings words = {0};
    for (size_t i = 0; i < ILAP_COUNT(fixed); i++) ILAP_PUSH(s->arena, &words, fixed[i]);
    ILAP_PUSH(s->arena, &words,
              ilap_format(s->arena, "--task=%s", session->suite.jobs.items[t->job].name));
    ILAP_EACH (given, &session->overrides) ilap_add_flag_words(s->arena, given, &words);
    return ilap_quote_words(s->arena, &words);
}

static const char *log_folder(const submission *s) {
    return ilap_path_join(s->arena, s->session->folder, "slurm");
}

/* An array has one set of needs, so it takes the tasks from `first` on that have the same. */
static bool submit_array(submission *s, task *first, ilap_error *error) {
    ilap_arena *arena = s->arena;
    ilap_strings words = needs_of(s, first);
    ILAP_LIST(task *) members = {0};
    ilap_buffer script = {.arena = arena};
    ilap_buffer_puts(&script, "#!/bin/sh\ncase $SLURM_ARRAY_TASK_ID in\n");
    ILAP_EACH (t, &s->tasks) {
        ilap_strings needs = needs_of(s, t);
        if (t->id || !ilap_equal(ilap_quote_words(arena, &needs), ilap_quote_words(arena, &words)))
            continue;
        ilap_buffer_printf(&script, "%zu) exec %s ;;\n", members.count, phrase_task(s, t));
        ILAP_PUSH(arena, &members, t);
    }
    ilap_buffer_puts(&script, "esac\n");
    const char *path = ilap_format(arena, "%s/array-%zu.sh", log_folder(s), s->arrays.count + 1),
               *output;
    const char *fixed[] = {"--parsable",
                           "--exclusive",
                           "--nodes=1",
                           "--job-name",
                           s->name,
                           "--chdir",
                           log_folder(s),
                           "--output=%A_%a.log",
                           ilap_format(arena, "--array=0-%zu", members.count - 1),
                           path};
    for (size_t i = 0; i < ILAP_COUNT(fixed); i++) ILAP_PUSH(arena, &words, fixed[i]);
    if (!ilap_save(path, script.data, script.size, error)) return false;
    if (!call(arena, "sbatch", &words, &output, error)) {
        const char *refusal = ilap_strdup(arena, error->message);
        bool saved = true;
        ILAP_EACH (member, &members) {
            **member = (task){.job = (*member)->job, .id = "", .is_settled = true};
            ilap_job_entry *entry = &s->session->result->jobs.items[(*member)->job];
            entry->status = "failed";
            entry->error = refusal;
            saved = saved && ilap_job_has_ended(s->session, (*member)->job, error);
        }
        return saved;
    }
    /* Its warnings come before the number. */
    const char *text = ilap_trim(arena, output),
               *last = strrchr(text, '\n') ? strrchr(text, '\n') + 1 : text;
    const char *array = ilap_strndup(arena, last, strspn(last, "0123456789"));
    if (!*array) return ILAP_FAIL(error, "sbatch gave no job number: %s", text);
    ILAP_PUSH(arena, &s->arrays, array);
    ILAP_EACH (member, &members)
        (*member)->id = ilap_format(arena, "%s_%td", array, member - members.items);
    s->session->notice(s->session->observer.context,
                       ilap_format(arena, "submitted array %s, with %zu job%s", array,
                                   members.count, ilap_plural(members.count)));
    return true;
}

static bool is_over(const char *state) {
    char word[40];
    snprintf(word, sizeof word, " %s ", state);
    return strstr(" COMPLETED FAILED CANCELLED TIMEOUT NODE_FAIL PREEMPTED BOOT_FAIL DEADLINE "
                  "OUT_OF_MEMORY FORGOTTEN ",
                  word);
}

/* A task that has ended is settled by its result's file, or by the lack of a new one. */
static bool settle(submission *s, task *t, bool may_wait, ilap_error *error) {
    ilap_arena arena = {0};
    ilap_job_entry *entry = &s->session->result->jobs.items[t->job];
    bool is_new = !ilap_equal(identify_file(&arena, s->session, t->job), t->old_file);
    const ilap_result *result =
        is_new ? ilap_load_job(&arena, s->session->folder, entry->name) : NULL;
    bool has_result = result;
    if (result) ilap_record_job(s->session->result, entry, result);
    ilap_arena_free(&arena);
    if (!t->ended_ns) t->ended_ns = ilap_awake_ns();
    if (!has_result && may_wait && ilap_equal(t->state, "COMPLETED") &&
        ilap_since_ns(t->ended_ns) < FILE_DELAY_NS)
        return true;
    const char *log = ilap_format(s->arena, "%s/%s.log", log_folder(s), t->id);
    /* A task that is cancelled while it waits leaves no record, and no log. */
    if (ilap_equal(t->state, "FORGOTTEN") && !ilap_is_file(log)) t->state = "CANCELLED";
    if (!has_result || ilap_equal(entry->status, "interrupted")) {
        entry->status = ilap_equal(t->state, "CANCELLED") ? "cancelled" : "lost";
        entry->error = ilap_format(
            s->arena, "Slurm's task %s ended as %s before it had a whole result%s%s", t->id,
            t->state, ilap_is_file(log) ? "; see " : "", ilap_is_file(log) ? log : "");
    }
    t->is_settled = true;
    return ilap_job_has_ended(s->session, t->job, error);
}

static void note_state(const submission *s, task *t, const ilap_strings *lines) {
    const char *state = "FORGOTTEN";
    size_t length = strlen(t->id);
    ILAP_EACH (line, lines)
        if (strncmp(*line, t->id, length) == 0 && (*line)[length] == ' ')
            state = *line + length + 1;
    if (ilap_equal(state, t->state) || (t->ended_ns && ilap_equal(state, "FORGOTTEN"))) return;
    t->state = ilap_strdup(s->arena, state);
    if (ilap_equal(state, "RUNNING"))
        s->session->notice(s->session->observer.context,
                           ilap_format(s->arena, "%s: running as %s",
                                       s->session->suite.jobs.items[t->job].name, t->id));
}

static bool follow(submission *s, ilap_error *error) {
    uint64_t began = ilap_awake_ns(), heard = began;
    size_t left = 0;
    ILAP_EACH (t, &s->tasks) left += !t->is_settled;
    while (left && !ilap_interrupted()) {
        ilap_arena arena = {0};
        ilap_strings lines = {0};
        /* Less often as time goes on, to spare the controller. */
        poll(NULL, 0, (int)fmin(500 + ilap_since_ns(began) / ILAP_MS / 20, 30000));
        bool answered = list_tasks(&arena, s, "all", &lines, error),
             sound = answered || ilap_since_ns(heard) < LONGEST_SILENCE_NS;
        if (answered) heard = ilap_awake_ns();
        ILAP_EACH (t, &s->tasks) {
            if (!answered || t->is_settled) continue;
            note_state(s, t, &lines);
            sound = sound && (!is_over(t->state) || settle(s, t, true, error));
            left -= t->is_settled;
        }
        ilap_arena_free(&arena);
        if (!sound) return false;
    }
    return true;
}

static void cancel(submission *s) {
    const char *output;
    ilap_error error;
    if (!s->arrays.count) return;
    bool cancelled = call(s->arena, "scancel", &s->arrays, &output, &error);
    const char *arrays = ilap_join(s->arena, &s->arrays, " ");
    s->session->notice(s->session->observer.context,
                       cancelled
                           ? ilap_format(s->arena, "cancelled %s", arrays)
                           : ilap_format(s->arena, "%s; run 'scancel %s'", error.message, arrays));
    ILAP_EACH (t, &s->tasks) {
        if (!t->id || t->is_settled || !cancelled) continue;
        t->state = "CANCELLED";
        settle(s, t, false, &error);
    }
}

static submission submission_for(ilap_session *session) {
    ilap_arena *arena = session->arena;
    const char *shard = ilap_text_of(session->settings, &ilap_shard_setting);
    return (submission){
        session, arena,
        ilap_format(arena, "inferlap-%.8s",
                    ilap_hash_text(arena, ilap_format(arena, "%s %s",
                                                      ilap_path_resolve(arena, session->folder),
                                                      shard ? shard : "")))};
}

bool ilap_check_slurm(ilap_session *session, ilap_error *error) {
    submission s = submission_for(session);
    ilap_strings tried = {0};
    ILAP_EACH (given, &session->overrides) {
        if (!given->secret) continue;
        ilap_error_set(error, "%s cannot go with --slurm, which would keep its value in a script",
                       ilap_flag_of(s.arena, given->setting));
        return ILAP_HINT(error, "Put it in the suite's file, with a $VARIABLE for its value.");
    }
    if (!ilap_find_program(s.arena, "sbatch")) {
        ilap_error_set(error, "--slurm needs sbatch, squeue and scancel on the PATH");
        return ILAP_HINT(error, "Run it on the cluster's login node.");
    }
    ILAP_EACH (job, &session->to_do) {
        ilap_strings words = needs_of(&s, &(task){*job});
        const char *fixed[] = {"--test-only", "--exclusive", "--nodes=1", "--wrap=true"},
                   *needs = ilap_quote_words(s.arena, &words), *output;
        if (ilap_contains(&tried, needs)) continue;
        ILAP_PUSH(s.arena, &tried, needs);
        for (size_t i = 0; i < ILAP_COUNT(fixed); i++) ILAP_PUSH(s.arena, &words, fixed[i]);
        /* It also fails for nodes that are only down for now, which a real job would wait for. */
        if (!call(s.arena, "sbatch", &words, &output, error) && strcasestr(output, "invalid"))
            return ILAP_CONTEXT(error, "%s: %s", session->suite.jobs.items[*job].place,
                                session->suite.jobs.items[*job].name);
    }
    return true;
}

bool ilap_check_queue(ilap_session *session, ilap_error *error) {
    submission s = submission_for(session);
    ilap_strings queued = {0};
    if (!ilap_is_folder(log_folder(&s)) ||
        !list_tasks(s.arena, &s, "PENDING,CONFIGURING,RUNNING,SUSPENDED", &queued, error) ||
        !queued.count)
        return true;
    ilap_error_set(error, "an earlier run of this suite still has %zu task%s in Slurm",
                   queued.count, ilap_plural(queued.count));
    return ILAP_HINT(
        error, "Run this again once they have ended, or first run 'scancel --name %s'.", s.name);
}

bool ilap_run_on_slurm(ilap_session *session, ilap_error *error) {
    ilap_arena *arena = session->arena;
    submission s = submission_for(session);
    if (!ilap_make_folders(arena, log_folder(&s), 0777))
        return ILAP_FAIL(error, "cannot make the folder %s: %s", log_folder(&s), strerror(errno));
    ILAP_EACH (job, &session->to_do)
        ILAP_PUSH(arena, &s.tasks, {.job = *job, .old_file = identify_file(arena, session, *job)});
    bool sound = true;
    ILAP_EACH (t, &s.tasks)
        sound = sound && (t->id || ilap_interrupted() || submit_array(&s, t, error));
    sound = sound && follow(&s, error);
    if (!sound || ilap_interrupted()) cancel(&s);
    return sound;
}
