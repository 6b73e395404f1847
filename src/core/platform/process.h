/* Child processes. Each leads a process group, or on Windows a job, so that what it starts is
 * stopped and ended with it, and so that Ctrl-C reaches the tool alone. */
#pragma once

#include <math.h>
#include <sys/types.h>

#include "core/platform/cpuset.h"

typedef struct ilap_command {
    ilap_strings arguments;   /* the first is the program's path */
    ilap_strings environment; /* KEY=VALUE, on top of the tool's own */
    ilap_strings unset;       /* names of variables that it does not inherit */
    const ilap_cpuset *cpus;  /* NULL: inherited */
    const char *folder;       /* to start in; NULL: the tool's */
    const char *stdout_path;  /* a new file for its stdout; NULL: the log */
    bool keep_stderr;         /* the child writes to the tool's stderr, not to the log */
    bool outlasts_interrupt;  /* ilap_process_run() gives it a minute more after Ctrl-C */
    bool may_stray;           /* it is the user's code, which may start servers or daemons */
} ilap_command;

typedef struct ilap_process {
    pid_t pid;                /* 0 once it has been ended */
    struct ilap_child *child; /* each system's own */
} ilap_process;

bool ilap_process_start(const ilap_command *command, ilap_process *process, ilap_error *error);

/* What there is to wait for. The log is its stdout and stderr, and channel.h has its other ends. */
enum { ILAP_LOG = 1, ILAP_REPLIES = 2, ILAP_ROOM_FOR_REQUESTS = 4 };

/* Gives those of `wanted` that are ready or have ended. Ctrl-C may end the wait early. */
unsigned ilap_process_wait(const ilap_process *process, unsigned wanted, int most_ms);

/* From the log or the replies, without waiting. Gives the bytes read, or 0 at the end. */
enum { ILAP_NOTHING_YET = -1 };
ssize_t ilap_process_read(const ilap_process *process, unsigned from, void *into, size_t size);
/* Gives how many bytes it took without waiting. A child that has gone takes them all. */
size_t ilap_process_write(const ilap_process *process, const void *data, size_t size);
/* The child then reads the end of its requests. */
void ilap_process_end_requests(const ilap_process *process);
/* Closes its channel, and raises SIGINT in it. */
void ilap_process_interrupt(const ilap_process *process);

/* Returns once every thread of the child has stopped, or the child has died. */
void ilap_process_stop(const ilap_process *process);
void ilap_process_resume(const ilap_process *process);
/* Whether anything but those two has stopped it, since it was last asked. */
bool ilap_process_was_stopped(const ilap_process *process);
bool ilap_process_has_exited(const ilap_process *process);

/* Whether that process is the child, or one that it started. */
bool ilap_process_includes(const ilap_process *process, pid_t other);
/* The most memory that it has held; 0 if unknown. */
double ilap_peak_rss_bytes(const ilap_process *process);

/* Kills it and all that it started, and returns how it ended: 0 for success. */
int ilap_process_end(ilap_process *process);

/* "was killed by SIGSEGV (Segmentation fault)", "exited with status 1". */
const char *ilap_describe_exit(ilap_arena *arena, int status);
bool ilap_exit_may_be_for_memory(int status);
bool ilap_exit_is_for_instruction(int status);

/* Runs a program to its end, or until Ctrl-C, and collects its log. Fails unless it exits with 0.
 */
bool ilap_process_run(ilap_arena *arena, const ilap_command *command, const char **output,
                      ilap_error *error);

/* The program that a name on the PATH or a path stands for, or NULL. ".exe" may be left out. */
const char *ilap_find_program(ilap_arena *arena, const char *name);

/* CPU time of the tool and of the children that it has ended. */
double ilap_own_cpu_ns(void);
