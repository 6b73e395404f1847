/* The machine, as its operating system describes it. */
#pragma once

#include <sys/types.h>

#include "core/platform/cpuset.h"

/* What a system may not offer, so that the method goes on without it. */
#define ILAP_LACKS_PINNING "pinning"
#define ILAP_LACKS_THREAD_WAITS "thread_waits"
#define ILAP_LACKS_CPU_LOAD "cpu_load"
#define ILAP_LACKS_EXACT_CPU_TIME "exact_cpu_time"

/* What may be holding the whole machine back just now. */
typedef struct ilap_power_state {
    bool is_saving_power;
    int heat; /* from 0, for none or not known, to 3 */
} ilap_power_state;

typedef struct ilap_machine {
    const char *name, *os, *arch;
    const char *emulated_on; /* the CPU's own architecture, if this program is for another */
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
    double clock_step_ns; /* 0 where the clock counts nanoseconds */
    ilap_strings lacks;
    ilap_power_state power;
    double memory_bytes;
    double available_bytes; /* free for new processes, within the control group's limit */
} ilap_machine;

/* `root` goes before every path under /proc and /sys: "" for this machine. */
void ilap_read_machine(ilap_arena *arena, const char *root, ilap_machine *machine);

ilap_power_state ilap_read_power_state(const char *root);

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

/* Whether a live process has mapped a file with this in its path. False if unknown. */
bool ilap_has_loaded(pid_t pid, const char *name);

/* The CPU that the caller is running on; -1 if unknown. */
int ilap_current_cpu(void);

/* 0 where users have no numbers. */
uintmax_t ilap_user_number(void);

/* NULL if unknown. */
const char *ilap_own_path(ilap_arena *arena);
