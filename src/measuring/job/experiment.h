/* An experiment is a command that measures. Each has a folder in experiments/, which defines one of
 * these, and all are run by job.c. */
#pragma once

#include "discovery/commit.h"
#include "measuring/runner/runner.h"
#include "plan/arguments.h"
#include "plan/usage.h"

/* Everything that is settled before an experiment's first worker starts. */
typedef struct ilap_job {
    const struct ilap_experiment *experiment;
    const char *command; /* as a shell would repeat it */
    const char *scratch;
    const ilap_commit *commit; /* NULL where the user named one */
    ilap_observer observer;    /* of the wait for a server, as it is prepared; may be empty */
    uint64_t start_ns;
    double spent_ns; /* by the command before that, which its result counts too */
    ilap_plan plan;
    ilap_feed *feeds;
    ilap_budget budget;
    ilap_asked asked;
    const char *notice; /* to show before it starts; may be NULL */
    void *own;          /* the experiment's */
} ilap_job;

typedef struct ilap_experiment {
    ilap_result_kind kind; /* its name, the fields that it adds, and its view */
    ilap_usage usage;

    /* All the rest may be NULL. */
    const ilap_setting_group *settings;
    bool has_own_operands; /* they are not models, and there may be none */
    /* `adjust` may rewrite the arguments before there is a plan, and `plan` is called once there is
     * one. Both may keep what they settle in the job's `own`. */
    bool (*adjust)(ilap_arena *arena, ilap_arguments *arguments, ilap_job *job, ilap_error *error);
    bool (*plan)(ilap_arena *arena, ilap_job *job, ilap_error *error);
    /* Before any worker starts. */
    void (*set_up)(ilap_runner *runner, const ilap_job *job);
    /* Makes the launches, through lifecycle.h, and says why it stopped. The usual one is steady.h.
     */
    const char *(*schedule)(ilap_runner *runner, const ilap_job *job);
    /* Adds its own figures to a result that has the usual ones. */
    void (*analyse)(ilap_result *result, const ilap_runner *runner, const ilap_job *job);
    /* For one that makes several jobs of its plan, in place of measuring it all at once. */
    ilap_result *(*conduct)(ilap_arena *arena, const ilap_job *job, ilap_observer observer,
                            ilap_error *error);
} ilap_experiment;

typedef ILAP_LIST(const ilap_experiment *) ilap_experiment_list;
/* In the order that they were added. The first is the one that runs when none is named. */
extern ilap_experiment_list ilap_experiments;

/* Adds its settings and its kind of result too. */
void ilap_add_experiment(const ilap_experiment *experiment);
/* NULL, with a hint at the name that was meant, if there is none of this name. */
const ilap_experiment *ilap_find_experiment(ilap_arena *arena, const char *name, ilap_error *error);

/* Its ILAP_IN_ bits, which decide the settings that it takes. */
unsigned ilap_kinds_of(const ilap_experiment *experiment);
bool ilap_experiment_takes(const ilap_experiment *experiment, const ilap_setting *setting);
