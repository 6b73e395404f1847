#include "core/platform/process.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/platform/files.h"
#include "core/platform/linux/proc.h"
#include "core/platform/posix/kernel.h"

/* Not getrusage(), whose peak carries over from the parent across exec. */
double ilap_peak_rss_bytes(const ilap_process *process) {
    ilap_arena arena = {0};
    const char *status =
        ilap_read_text(&arena, ilap_format(&arena, "/proc/%d/status", (int)process->pid));
    double bytes = 1024 * ilap_proc_number(ilap_proc_field(&arena, status, "VmHWM"));
    ilap_arena_free(&arena);
    return bytes;
}

bool ilap_has_loaded(pid_t pid, const char *name) {
    ilap_arena arena = {0};
    const char *maps = ilap_read_text(&arena, ilap_format(&arena, "/proc/%d/maps", (int)pid));
    bool found = maps && strstr(maps, name);
    ilap_arena_free(&arena);
    return found;
}

bool ilap_pin_self(const ilap_cpuset *cpus) {
    cpu_set_t set;
    CPU_ZERO(&set);
    for (size_t cpu = 0; cpu < ILAP_MAX_CPUS; cpu++)
        if (ilap_cpuset_has(cpus, cpu)) CPU_SET(cpu, &set);
    return sched_setaffinity(0, sizeof set, &set) == 0;
}

void ilap_die_with_parent(void) { prctl(PR_SET_PDEATHSIG, SIGKILL); }

void ilap_die_first(void) {
    FILE *score = fopen("/proc/self/oom_score_adj", "we");
    if (!score) return;
    fputs("1000", score);
    fclose(score);
}

static bool started_with(const char *folder, const char *pair) {
    char path[64], *entry = NULL;
    size_t capacity = 0;
    snprintf(path, sizeof path, "%s/environ", folder);
    FILE *file = fopen(path, "re");
    bool found = false;
    while (file && !found && getdelim(&entry, &capacity, '\0', file) > 0)
        found = strcmp(entry, pair) == 0;
    if (file) fclose(file);
    free(entry);
    return found;
}

ilap_pids ilap_find_marked(ilap_arena *arena, const char *pair, pid_t group) {
    ilap_pids found = {0};
    ilap_strings folders = ilap_glob(arena, "/proc", "[0-9]*");
    ILAP_EACH (folder, &folders) {
        pid_t pid = (pid_t)strtol(ilap_path_name(*folder), NULL, 10);
        struct stat status;
        if (getpgid(pid) != group && stat(*folder, &status) == 0 && status.st_uid == geteuid() &&
            started_with(*folder, pair))
            ILAP_PUSH(arena, &found, pid);
    }
    return found;
}

void ilap_widen_channel(int socket) { (void)socket; }
