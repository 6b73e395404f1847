/* Running Slurm's commands, and reading what they say. */
#pragma once

#include "core/base/error.h"

/* A variable's value; NULL if it is unset or empty. */
const char *ilap_slurm_variable(const char *name);
/* The clusters that sbatch's variables send jobs to, with commas; NULL for the local one. */
const char *ilap_slurm_clusters(void);
/* Whether ilap_slurm_call() keeps this variable from sbatch. */
bool ilap_is_kept_from_sbatch(const char *name);

/* Runs one, without the variables that would change the question or the form of the answer. It goes
 * on after Ctrl-C, or what it had submitted would be unknown. `clusters` may be NULL. */
bool ilap_slurm_call(ilap_arena *arena, const char *program, const char *clusters,
                     const ilap_strings *arguments, const char **output, ilap_error *error);

/* Why sbatch failed. */
typedef enum ilap_sbatch_failure {
    ILAP_SBATCH_REFUSED,
    ILAP_SBATCH_ARRAY_TOO_LARGE, /* MaxArraySize or max_array_tasks */
    ILAP_SBATCH_SUBMIT_LIMIT,    /* MaxSubmitJobs and its like, of a user, an account or a QOS */
    ILAP_SBATCH_CONTROLLER_FULL, /* MaxJobCount */
    ILAP_SBATCH_NO_ANSWER,       /* so the job may or may not be in the queue */
    ILAP_SBATCH_NO_NODE,         /* with --test-only, also said of nodes that are only down */
    ILAP_SBATCH_NOT_NOW          /* said by --test-only of a job that would wait */
} ilap_sbatch_failure;

ilap_sbatch_failure ilap_read_sbatch_failure(const char *output);

typedef struct ilap_queued_task {
    const char *id; /* "ARRAY_INDEX", or a plain job's number */
    const char *cluster, *state, *reason, *comment;
    int exit_code; /* -1 if a signal ended it */
} ilap_queued_task;
typedef ILAP_LIST(ilap_queued_task) ilap_queue;

/* Every task that Slurm remembers, ended or not. `filter` is a flag of squeue, such as
 * "--name=NAME". Not by number, since one that Slurm has forgotten is an error like any other. */
bool ilap_list_queue(ilap_arena *arena, const char *clusters, const char *filter, ilap_queue *queue,
                     ilap_error *error);

/* False for a state that we do not know, so that a live task is never taken for lost. */
bool ilap_is_final_state(const char *state);
