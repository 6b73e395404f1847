#include "suite/slurm_commands.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "core/platform/process.h"
#include "native.h"

const char *ilap_slurm_variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* In sbatch's own order. */
const char *ilap_slurm_clusters(void) {
    const char *clusters = ilap_slurm_variable("SLURM_CLUSTERS");
    return clusters ? clusters : ilap_slurm_variable("SBATCH_CLUSTERS");
}

bool ilap_is_kept_from_sbatch(const char *name) {
    const char *ours[] = {"SBATCH_ARRAY_INX", "SBATCH_JOB_NAME", "SBATCH_EXCLUSIVE",
                          "SBATCH_WAIT",      "SBATCH_INPUT",    "SBATCH_OUTPUT",
                          "SBATCH_ERROR",     "SBATCH_OPEN_MODE"};
    return ilap_contains(&(ilap_strings){ours, ILAP_COUNT(ours), 0}, name);
}

/* The other commands' variables are filters and formats, and no flag takes a filter back. */
static bool is_kept_from(ilap_arena *arena, const char *program, const char *name) {
    if (ilap_equal(program, "sbatch")) return ilap_is_kept_from_sbatch(name);
    return ilap_equal(name, "SLURM_CLUSTERS") ||
           ilap_starts_with(name, ilap_format(arena, "%s_", ilap_uppercase(arena, program)));
}

bool ilap_slurm_call(ilap_arena *arena, const char *program, const char *clusters,
                     const ilap_strings *arguments, const char **output, ilap_error *error) {
    ilap_command command = {.outlasts_interrupt = true};
    const char *path = ilap_find_program(arena, program);
    *output = "";
    if (!path) return ILAP_FAIL(error, "%s is not on the PATH", program);
    ILAP_PUSH(arena, &command.arguments, path);
    if (clusters)
        ILAP_PUSH(arena, &command.arguments, ilap_format(arena, "--clusters=%s", clusters));
    ILAP_EACH (word, arguments) ILAP_PUSH(arena, &command.arguments, *word);
    for (char **pair = environ; *pair; pair++) {
        const char *name = ilap_pair_key(arena, *pair);
        if (is_kept_from(arena, program, name)) ILAP_PUSH(arena, &command.unset, name);
    }
    if (ilap_process_run(arena, &command, output, error)) return true;
    return **output ? ILAP_FAIL(error, "%s failed: %s", program, ilap_trim(arena, *output)) : false;
}

/* sbatch exits with 1 whatever the cause, so its words are all there is. */
ilap_sbatch_failure ilap_read_sbatch_failure(const char *output) {
    static const struct {
        const char *words;
        ilap_sbatch_failure failure;
    } known[] = {{"Invalid job array specification", ILAP_SBATCH_ARRAY_TOO_LARGE},
                 {"MaxSubmitJob", ILAP_SBATCH_SUBMIT_LIMIT},
                 {"GrpSubmitJob", ILAP_SBATCH_SUBMIT_LIMIT},
                 {"Unable to contact slurm controller", ILAP_SBATCH_NO_ANSWER},
                 {"Socket timed out", ILAP_SBATCH_NO_ANSWER},
                 {"Zero Bytes were transmitted", ILAP_SBATCH_NO_ANSWER},
                 {"in standby mode", ILAP_SBATCH_NO_ANSWER},
                 {"Resource temporarily unavailable", ILAP_SBATCH_CONTROLLER_FULL},
                 {"MaxJobCount", ILAP_SBATCH_CONTROLLER_FULL},
                 {"Requested node configuration is not available", ILAP_SBATCH_NO_NODE},
                 {"Requested nodes are busy", ILAP_SBATCH_NOT_NOW},
                 {"Required node not available", ILAP_SBATCH_NOT_NOW},
                 {"not available now", ILAP_SBATCH_NOT_NOW},
                 {"not usable now", ILAP_SBATCH_NOT_NOW},
                 {"reservation is in use", ILAP_SBATCH_NOT_NOW},
                 {"maintenance reservation", ILAP_SBATCH_NOT_NOW}};
    for (size_t i = 0; i < ILAP_COUNT(known); i++)
        if (strstr(output, known[i].words)) return known[i].failure;
    return ILAP_SBATCH_REFUSED;
}

/* Newer versions of Slurm print "CODE:SIGNAL", and older ones the status that wait() gave. */
static int read_exit_code(const char *text) {
    char *end;
    long number = strtol(text, &end, 10);
    if (*end == ':') return ilap_equal(end, ":0") ? (int)number : -1;
    return number & 0x7f ? -1 : (int)(number >> 8);
}

/* The next column of a line, without its padding. */
static const char *take_column(ilap_arena *arena, const char **line, size_t width) {
    const char *column = ilap_strndup(arena, *line, strnlen(*line, width));
    *line += strlen(column);
    return ilap_trim(arena, column);
}

bool ilap_list_queue(ilap_arena *arena, const char *clusters, const char *filter, ilap_queue *queue,
                     ilap_error *error) {
    /* Fixed widths, since older versions cannot put a separator between these fields. */
    enum { ID = 20, CLUSTER = 64, STATE = 16, EXIT_CODE = 12, COMMENT = 40, REASON = 80 };
    const char *format = ilap_format(
        arena, "--Format=jobarrayid:%d,cluster:%d,state:%d,exit_code:%d,comment:%d,reason:0", ID,
        CLUSTER, STATE, EXIT_CODE, COMMENT);
    /* Without --all, only root sees the tasks of a hidden partition. */
    const char *words[] = {"--noheader", "--all", "--array", "--states=all", format, filter},
               *output;
    if (!ilap_slurm_call(arena, "squeue", clusters, &(ilap_strings){words, ILAP_COUNT(words), 0},
                         &output, error))
        return false;
    /* ilap_process_run() keeps no more, and the tasks that are cut off would look lost. */
    if (strlen(output) >= 1 << 20) return ILAP_FAIL(error, "squeue lists too many tasks to read");
    ilap_strings lines = ilap_split(arena, output, '\n');
    ILAP_EACH (line, &lines) {
        if (!isdigit((unsigned char)**line)) continue;
        ilap_queued_task task = {.id = take_column(arena, line, ID)};
        task.cluster = take_column(arena, line, CLUSTER);
        task.state = take_column(arena, line, STATE);
        task.exit_code = read_exit_code(take_column(arena, line, EXIT_CODE));
        task.comment = take_column(arena, line, COMMENT);
        task.reason = take_column(arena, line, REASON);
        ILAP_PUSH(arena, queue, task);
    }
    return true;
}

bool ilap_is_final_state(const char *state) {
    const char *final[] = {"COMPLETED", "FAILED",    "CANCELLED", "TIMEOUT",      "NODE_FAIL",
                           "PREEMPTED", "BOOT_FAIL", "DEADLINE",  "OUT_OF_MEMORY"};
    return ilap_contains(&(ilap_strings){final, ILAP_COUNT(final), 0}, state);
}
