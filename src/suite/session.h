/* One run of `inferlap suite`. */
#pragma once

#include "suite/prepare.h"

typedef struct ilap_session {
    ilap_arena *arena;
    const char *path, *folder; /* of the file and of the results; absolute */
    const char *scratch;
    const ilap_assignments *settings;
    ilap_assignments overrides; /* the flags that go to every job */
    ilap_suite suite;
    ilap_result *result; /* its `jobs` are in the suite's order */
    ILAP_LIST(size_t) to_do;
    ilap_defaults_used used;
    ilap_strings files_read; /* by its jobs, and the results that they saved */
    const char *task;        /* the one job of a Slurm task; otherwise NULL */
    const char *shared_node; /* for a task, why its node is not its own; otherwise NULL */
    bool has_index;          /* it writes the index, and so has the folder to itself */
    ilap_observer observer;
    void (*notice)(void *context, const char *text); /* gets the observer's context */
} ilap_session;

/* Enters the file's folder, checks all of it, and finds what is left to do. Writes nothing. Start a
 * session with its arena, scratch folder, settings, observer and notice. */
bool ilap_open_session(ilap_session *session, const char *path, const char *command,
                       ilap_error *error);

/* After each job: says how it ended, and writes the index. */
bool ilap_job_has_ended(ilap_session *session, size_t job, ilap_error *error);

/* Measures what is left to do, on this machine. False only if results cannot be saved. */
bool ilap_run_here(ilap_session *session, ilap_error *error);
