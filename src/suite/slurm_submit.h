/* Handing a suite's jobs to Slurm, in arrays as large and as soon as it takes them. */
#pragma once

#include "suite/session.h"
#include "suite/slurm_commands.h"

/* One job of the suite, on its way through Slurm. */
typedef struct ilap_slurm_task {
    size_t job;
    const char *needs;   /* from ilap_phrase_needs() */
    const char *id;      /* as squeue shows it; NULL until it is submitted */
    const char *cluster; /* NULL for the local one */
    const char *state;
    const char *old_file; /* what told its result's file apart before it ran */
    int exit_code;
    uint64_t ended_ns;
    bool has_run, is_settled;
} ilap_slurm_task;

/* The tasks of one call of sbatch. */
typedef struct ilap_slurm_batch {
    ILAP_LIST(ilap_slurm_task *) members;
    const char *comment; /* finds it in the queue, if sbatch gets no answer */
    bool is_array;
} ilap_slurm_batch;

typedef struct ilap_submission {
    ilap_session *session;
    const char *name;     /* of all this folder's Slurm jobs */
    const char *folder;   /* of scripts and logs */
    const char *clusters; /* that it may use; NULL for the local one */
    ILAP_LIST(ilap_slurm_task) tasks;
    size_t largest_array; /* that is still worth trying; 0 if the cluster has no arrays */
    size_t batches;       /* that Slurm took */
    ilap_slurm_batch unanswered;
    size_t times_unanswered, times_full_alone; /* since Slurm last took a batch */
    ilap_strings waits_told;                   /* the reasons for waiting that the user has seen */
} ilap_submission;

/* A job's partition, constraint or gres; NULL if it has none. */
const ilap_assignment *ilap_slurm_need(const ilap_session *session, size_t job,
                                       const ilap_setting *setting);
/* All three as flags, in one line. Jobs can share an array if theirs are equal. */
const char *ilap_phrase_needs(const ilap_session *session, size_t job);
/* The flags that ask sbatch for a job's node. */
ilap_strings ilap_sbatch_flags(ilap_arena *arena, const ilap_session *session, size_t job);

/* Submits the tasks that Slurm has room for, and leaves the rest for a later call. A job that it
 * refuses fails alone. False only if a file cannot be saved, or sbatch gives no number. */
bool ilap_submit_tasks(ilap_submission *s, ilap_error *error);

/* If sbatch got no answer: takes its tasks as submitted if they are in this queue, and otherwise
 * lets them be submitted again. */
void ilap_find_unanswered(ilap_submission *s, const ilap_queue *queue);

void ilap_slurm_notice(const ilap_submission *s, const char *format, ...) ILAP_PRINTF(2);
