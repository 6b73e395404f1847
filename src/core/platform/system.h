/* What differs between operating systems: linux.c and macos.c each implement all of this. */
#pragma once

#include <sys/types.h>

#include "core/platform/cpuset.h"

typedef struct ilap_machine {
    const char *cpu;
    ilap_strings features; /* vector extensions, by the kernel's names */
    const char *governor;  /* NULL where the system shows none */
    size_t logical_cpus;
    ilap_cpuset allowed;  /* this process's affinity */
    size_t allowed_cores; /* physical cores in `allowed`; only the fast ones, where they differ */
    double cpu_quota;     /* the control group's limit, in CPUs; 0 for none */
    bool mixed_cores;
    bool several_nodes; /* of memory: some cores are further from a page than others */
    bool can_pin;
    double memory_bytes;
    double available_bytes; /* free for new processes, within the control group's limit */
} ilap_machine;

/* `root` goes before every path under /proc and /sys: "" for this machine. */
void ilap_read_machine(ilap_arena *arena, const char *root, ilap_machine *machine);

/* The physical cores that it may keep busy; at least one. */
static inline size_t ilap_usable_cores(const ilap_machine *machine) {
    size_t cores = machine->allowed_cores;
    if (machine->cpu_quota > 0) cores = ILAP_MIN(cores, (size_t)machine->cpu_quota);
    return ILAP_MAX(cores, 1);
}

/* What some CPUs have done since boot; NaN where unknown. */
typedef struct ilap_cpu_times {
    double busy_ns; /* sampled at the kernel's ticks; a hypervisor's other guests count too */
    double idle_ns; /* exact, but rounded down */
    double step_ns; /* about what that rounding can add to a difference between two readings */
} ilap_cpu_times;

ilap_cpu_times ilap_read_cpu_times(const char *root, const ilap_cpuset *cpus);

/* The most memory that a live process has held; 0 if unknown. */
double ilap_peak_rss_bytes(pid_t pid);

/* Whether a live process has mapped a file with this in its path. False if unknown. */
bool ilap_has_loaded(pid_t pid, const char *name);

typedef ILAP_LIST(pid_t) ilap_pids;

/* The user's processes outside `group` that started with `pair` in their environment. None where
 * the system does not tell. */
ilap_pids ilap_find_marked(ilap_arena *arena, const char *pair, pid_t group);

/* The CPU that the caller is running on; -1 if unknown. */
int ilap_current_cpu(void);

/* NULL if unknown. */
const char *ilap_own_path(ilap_arena *arena);

/* For a child between fork and exec. */
bool ilap_pin_self(const ilap_cpuset *cpus);
void ilap_die_with_parent(void);
/* When memory runs out, the system ends this process and not the tool, which holds the results. */
void ilap_die_first(void);
