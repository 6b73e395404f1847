/* Child processes. Each leads a process group, so that what it starts is stopped and ended with
 * it, and so that Ctrl-C reaches the tool alone. */
#pragma once

#include <math.h>
#include <sys/types.h>

#include "core/platform/cpuset.h"

enum { ILAP_CHANNEL_FD = 3 };

typedef struct ilap_command {
    ilap_strings arguments;   /* the first is the program's path */
    ilap_strings environment; /* KEY=VALUE, on top of the tool's own */
    ilap_strings unset;       /* names of variables that it does not inherit */
    const ilap_cpuset *cpus;  /* NULL: inherited */
    const char *folder;       /* to start in; NULL: the tool's */
    const char *stdout_path;  /* a new file for its stdout; NULL: the log */
    bool keep_stderr;         /* the child writes to the tool's stderr, not to the log */
    bool outlasts_interrupt;  /* ilap_process_run() gives it a minute more after Ctrl-C */
    bool may_stray;           /* it is the user's code: see strays.h */
} ilap_command;

typedef struct ilap_process {
    pid_t pid;   /* 0 once it has been ended */
    int channel; /* a socket, ILAP_CHANNEL_FD in the child; does not block */
    int log;     /* the child's stdout and stderr; does not block */
    bool may_stray, has_stopped_strays;
    unsigned stops;
} ilap_process;

bool ilap_process_start(const ilap_command *command, ilap_process *process, ilap_error *error);

/* Returns once every thread of the child has stopped, or the child has died. */
void ilap_process_stop(ilap_process *process);
void ilap_process_resume(const ilap_process *process);
/* Whether anything but those two has stopped it, since it was last asked. */
bool ilap_process_was_stopped(const ilap_process *process);
bool ilap_process_has_exited(const ilap_process *process);

/* Kills the group, closes the descriptors, and returns the child's wait status. */
int ilap_process_end(ilap_process *process);

/* "was killed by SIGSEGV (Segmentation fault)", "exited with status 1". */
const char *ilap_describe_exit(ilap_arena *arena, int status);

/* Runs a program to its end, or until Ctrl-C, and collects its log. Fails unless it exits with 0.
 */
bool ilap_process_run(ilap_arena *arena, const ilap_command *command, const char **output,
                      ilap_error *error);

/* The first program of this name on the PATH, or NULL. */
const char *ilap_find_program(ilap_arena *arena, const char *name);

/* CPU time of the tool and of the children that it has ended. */
double ilap_own_cpu_ns(void);
