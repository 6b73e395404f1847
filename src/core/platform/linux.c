#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/platform/files.h"
#include "core/platform/system.h"

/* Cores of one kind differ a little in speed. One below this share of the fastest is a slow kind.
 */
#define FAST_CORE_SHARE 0.82

static const char *read_in(ilap_arena *arena, const char *folder, const char *name) {
    return ilap_read_text(arena, ilap_format(arena, "%s/%s", folder, name));
}

/* The rest of the line that starts with `key` and then a colon or a space; NULL if none does. */
static const char *field(ilap_arena *arena, const char *text, const char *key) {
    size_t length = strlen(key);
    for (const char *line = text; line && *line; line += strcspn(line, "\n"), line += *line != 0) {
        if (strncmp(line, key, length) != 0 || !strspn(line + length, " \t:")) continue;
        const char *value = line + length + strspn(line + length, " \t:");
        return ilap_trim(arena, ilap_strndup(arena, value, strcspn(value, "\n")));
    }
    return NULL;
}

static double number(const char *text) { return text ? strtod(text, NULL) : 0; }

static void read_cpu_model(ilap_arena *arena, const char *root, ilap_machine *machine) {
    static const char *const vector_prefixes[] = {"sse",  "ssse",  "avx", "amx", "fma",  "f16c",
                                                  "neon", "asimd", "sve", "sme", "i8mm", "bf16"};
    const char *info = read_in(arena, root, "proc/cpuinfo");
    machine->cpu = field(arena, info, "model name");
    if (!machine->cpu) machine->cpu = read_in(arena, root, "proc/device-tree/model");
    if (!machine->cpu) machine->cpu = "unknown CPU";
    const char *flags = field(arena, info, "flags");
    if (!flags) flags = field(arena, info, "Features");
    ilap_strings all = ilap_split(arena, flags ? flags : "", ' ');
    ILAP_EACH (flag, &all)
        for (size_t i = 0; i < ILAP_COUNT(vector_prefixes); i++)
            if (ilap_starts_with(*flag, vector_prefixes[i]) && strcmp(*flag, "smep") != 0)
                ilap_push_unique(arena, &machine->features, *flag);
}

static void read_affinity(ilap_arena *arena, const char *root, ilap_machine *machine) {
    ilap_error ignored;
    ilap_cpuset online;
    const char *list = read_in(arena, root, "sys/devices/system/cpu/online");
    if (!list || !ilap_cpuset_parse(list, &online, &ignored)) {
        online = (ilap_cpuset){0};
        for (long cpu = ILAP_MAX(sysconf(_SC_NPROCESSORS_ONLN), 1); cpu-- > 0;)
            ilap_cpuset_add(&online, (size_t)cpu);
    }
    machine->logical_cpus = ilap_cpuset_count(&online);
    list = field(arena, read_in(arena, root, "proc/self/status"), "Cpus_allowed_list");
    if (!list || !ilap_cpuset_parse(list, &machine->allowed, &ignored)) machine->allowed = online;
    for (size_t i = 0; i < ILAP_COUNT(online.bits); i++) machine->allowed.bits[i] &= online.bits[i];
}

/* Counts the physical cores, leaving out those clearly slower than the fastest. Cores of one kind
 * differ by a few percent in their top frequency, and kinds by 20% or more. */
static void read_cores(ilap_arena *arena, const char *root, ilap_machine *machine) {
    ILAP_LIST(double) speeds = {0};
    ilap_cpuset seen = {0};
    double fastest = 0;
    for (size_t cpu = 0; cpu < ILAP_MAX_CPUS; cpu++) {
        if (!ilap_cpuset_has(&machine->allowed, cpu)) continue;
        const char *folder = ilap_format(arena, "%s/sys/devices/system/cpu/cpu%zu", root, cpu);
        const char *siblings = read_in(arena, folder, "topology/thread_siblings_list");
        size_t core = siblings ? strtoul(siblings, NULL, 10) : cpu;
        if (ilap_cpuset_has(&seen, core)) continue;
        ilap_cpuset_add(&seen, core);
        double speed = number(read_in(arena, folder, "cpufreq/cpuinfo_max_freq"));
        double capacity = number(read_in(arena, folder, "cpu_capacity"));
        if (capacity > 0) speed = fmax(speed, 1) * capacity;
        ILAP_PUSH(arena, &speeds, speed);
        fastest = fmax(fastest, speed);
        const char *governor = read_in(arena, folder, "cpufreq/scaling_governor");
        if (governor && !machine->governor) machine->governor = ilap_trim(arena, governor);
    }
    ILAP_EACH (speed, &speeds) machine->allowed_cores += *speed >= FAST_CORE_SHARE * fastest;
    machine->mixed_cores = machine->allowed_cores < speeds.count;
}

/* Applies the limits of one control group's folder, in the files of version 2 or version 1. */
static void apply_group(ilap_arena *arena, const char *folder, ilap_machine *machine) {
    const char *max = read_in(arena, folder, "cpu.max");
    double quota = number(max ? max : read_in(arena, folder, "cpu.cfs_quota_us"));
    double period = number(max ? strchr(max, ' ') : read_in(arena, folder, "cpu.cfs_period_us"));
    if (quota > 0 && period > 0 && (machine->cpu_quota == 0 || quota / period < machine->cpu_quota))
        machine->cpu_quota = quota / period;

    max = read_in(arena, folder, "memory.max");
    double limit = number(max ? max : read_in(arena, folder, "memory.limit_in_bytes"));
    if (limit <= 0) return;
    /* Cached files count against the limit too, but give way. */
    double used =
        number(field(arena, read_in(arena, folder, "memory.stat"), max ? "anon" : "total_rss"));
    machine->available_bytes = fmin(machine->available_bytes, fmax(limit - used, 0));
}

/* A limit on any ancestor binds too. In a container the group's own path may not be visible, and
 * its files are then at the top. */
static void read_control_groups(ilap_arena *arena, const char *root, ilap_machine *machine) {
    const char *text = read_in(arena, root, "proc/self/cgroup");
    ilap_strings lines = ilap_split(arena, text ? text : "", '\n');
    ILAP_EACH (line, &lines) {
        ilap_strings parts = ilap_split(arena, *line, ':');
        if (parts.count < 3) continue;
        const char *controllers = parts.items[1];
        for (const char *path = strchr(strchr(*line, ':') + 1, ':') + 1; *path == '/';
             path = ilap_path_folder(arena, path)) {
            apply_group(arena, ilap_format(arena, "%s/sys/fs/cgroup/%s%s", root, controllers, path),
                        machine);
            if (!path[1]) break;
        }
    }
}

void ilap_read_machine(ilap_arena *arena, const char *root, ilap_machine *machine) {
    const char *memory = read_in(arena, root, "proc/meminfo");
    const char *available = field(arena, memory, "MemAvailable");
    *machine = (ilap_machine){
        .can_pin = true,
        .memory_bytes = 1024 * number(field(arena, memory, "MemTotal")),
        .available_bytes = available ? 1024 * number(available) : INFINITY,
    };
    const char *nodes = read_in(arena, root, "sys/devices/system/node/online");
    machine->several_nodes = nodes && strpbrk(nodes, "-,");
    read_cpu_model(arena, root, machine);
    read_affinity(arena, root, machine);
    read_cores(arena, root, machine);
    read_control_groups(arena, root, machine);
}

static void add_cpu_line(ilap_cpu_times *times, char *at) {
    enum { IDLE = 3, IO_WAIT = 4, COLUMNS = 8 };
    double tick_ns = ILAP_S / (double)sysconf(_SC_CLK_TCK);
    for (int column = 0; column < COLUMNS; column++)
        *(column == IDLE || column == IO_WAIT ? &times->idle_ns : &times->busy_ns) +=
            tick_ns * strtod(at, &at);
    times->step_ns = hypot(times->step_ns, tick_ns);
}

/* Each line is rounded down, so the line of totals is better than the sum of all the others. */
ilap_cpu_times ilap_read_cpu_times(const char *root, const ilap_cpuset *cpus) {
    ilap_arena arena = {0};
    ilap_cpu_times total = {0}, chosen = {0};
    char *text = ilap_read_text(&arena, ilap_format(&arena, "%s/proc/stat", root));
    bool are_all_chosen = true;
    if (text && ilap_starts_with(text, "cpu ")) add_cpu_line(&total, text + strlen("cpu "));
    for (char *at = text; at && (at = strstr(at, "\ncpu"));) {
        bool is_chosen = ilap_cpuset_has(cpus, strtoul(at + strlen("\ncpu"), &at, 10));
        if (is_chosen) add_cpu_line(&chosen, at);
        are_all_chosen &= is_chosen;
    }
    ilap_arena_free(&arena);
    /* A sandbox may have no such file, or one of zeros. */
    if (total.busy_ns == 0) return (ilap_cpu_times){NAN, NAN, NAN};
    return are_all_chosen ? total : chosen;
}

/* Not getrusage(), whose peak carries over from the parent across exec. */
double ilap_peak_rss_bytes(pid_t pid) {
    ilap_arena arena = {0};
    const char *status = ilap_read_text(&arena, ilap_format(&arena, "/proc/%d/status", (int)pid));
    double bytes = 1024 * number(field(&arena, status, "VmHWM"));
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

int ilap_current_cpu(void) { return sched_getcpu(); }

const char *ilap_own_path(ilap_arena *arena) {
    return ilap_is_file("/proc/self/exe") ? ilap_path_resolve(arena, "/proc/self/exe") : NULL;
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
