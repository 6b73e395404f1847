#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/platform/files.h"
#include "core/platform/linux/cpu_names.h"
#include "core/platform/linux/proc.h"
#include "core/platform/posix/kernel.h"

/* Cores of one kind differ a little in speed. One below this share of the fastest is a slow kind.
 */
#define FAST_CORE_SHARE 0.82

static void read_affinity(ilap_arena *arena, const char *root, ilap_machine *machine) {
    ilap_error ignored;
    ilap_cpuset online;
    const char *list = ilap_read_in(arena, root, "sys/devices/system/cpu/online");
    if (!list || !ilap_cpuset_parse(list, &online, &ignored)) {
        online = (ilap_cpuset){0};
        for (long cpu = ILAP_MAX(sysconf(_SC_NPROCESSORS_ONLN), 1); cpu-- > 0;)
            ilap_cpuset_add(&online, (size_t)cpu);
    }
    machine->logical_cpus = ilap_cpuset_count(&online);
    list =
        ilap_proc_field(arena, ilap_read_in(arena, root, "proc/self/status"), "Cpus_allowed_list");
    if (!list || !ilap_cpuset_parse(list, &machine->allowed, &ignored)) machine->allowed = online;
    for (size_t i = 0; i < ILAP_COUNT(online.bits); i++) machine->allowed.bits[i] &= online.bits[i];
}

/* Counts the physical cores, leaving out those clearly slower than the fastest. Cores of one kind
 * differ by a few percent in their top frequency, and kinds by 20% or more. */
static void read_cores(ilap_arena *arena, const char *root, const ilap_cpu_kinds *kinds,
                       ilap_machine *machine) {
    ILAP_LIST(double) speeds = {0};
    ilap_cpuset seen = {0};
    double fastest = 0;
    size_t little = 0;
    for (size_t cpu = 0; cpu < ILAP_MAX_CPUS; cpu++) {
        if (!ilap_cpuset_has(&machine->allowed, cpu)) continue;
        const char *folder = ilap_format(arena, "%s/sys/devices/system/cpu/cpu%zu", root, cpu);
        const char *siblings = ilap_read_in(arena, folder, "topology/thread_siblings_list");
        size_t core = siblings ? strtoul(siblings, NULL, 10) : cpu;
        if (ilap_cpuset_has(&seen, core)) continue;
        ilap_cpuset_add(&seen, core);
        double speed = ilap_proc_number(ilap_read_in(arena, folder, "cpufreq/cpuinfo_max_freq"));
        double capacity = ilap_proc_number(ilap_read_in(arena, folder, "cpu_capacity"));
        /* A capacity has the frequency in it already. */
        if (capacity > 0) speed = capacity;
        little += ilap_cpuset_has(&kinds->little, cpu);
        ILAP_PUSH(arena, &speeds, speed);
        fastest = fmax(fastest, speed);
        const char *governor = ilap_read_in(arena, folder, "cpufreq/scaling_governor");
        if (governor && !machine->governor) machine->governor = ilap_trim(arena, governor);
    }
    ILAP_EACH (speed, &speeds) machine->allowed_cores += *speed >= FAST_CORE_SHARE * fastest;
    /* Beside Arm's little cores all others are fast, though one may be much the fastest. */
    if (little && little < speeds.count) machine->allowed_cores = speeds.count - little;
    machine->mixed_cores = machine->allowed_cores < speeds.count;
}

/* Applies the limits of one control group's folder, in the files of version 2 or version 1. */
static void apply_group(ilap_arena *arena, const char *folder, ilap_machine *machine) {
    const char *max = ilap_read_in(arena, folder, "cpu.max");
    double quota = ilap_proc_number(max ? max : ilap_read_in(arena, folder, "cpu.cfs_quota_us"));
    double period =
        ilap_proc_number(max ? strchr(max, ' ') : ilap_read_in(arena, folder, "cpu.cfs_period_us"));
    if (quota > 0 && period > 0 && (machine->cpu_quota == 0 || quota / period < machine->cpu_quota))
        machine->cpu_quota = quota / period;

    max = ilap_read_in(arena, folder, "memory.max");
    double limit =
        ilap_proc_number(max ? max : ilap_read_in(arena, folder, "memory.limit_in_bytes"));
    if (limit <= 0) return;
    /* Cached files count against the limit too, but give way. */
    double used = ilap_proc_number(ilap_proc_field(
        arena, ilap_read_in(arena, folder, "memory.stat"), max ? "anon" : "total_rss"));
    machine->available_bytes = fmin(machine->available_bytes, fmax(limit - used, 0));
}

/* A limit on any ancestor binds too. In a container the group's own path may not be visible, and
 * its files are then at the top. */
static void read_control_groups(ilap_arena *arena, const char *root, ilap_machine *machine) {
    const char *text = ilap_read_in(arena, root, "proc/self/cgroup");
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

ilap_power_state ilap_read_power_state(const char *root) {
    ilap_arena arena = {0};
    const char *profile = ilap_read_in(&arena, root, "sys/firmware/acpi/platform_profile");
    ilap_power_state state = {.is_saving_power = profile && ilap_starts_with(profile, "low-power")};
    ilap_arena_free(&arena);
    return state;
}

void ilap_read_machine(ilap_arena *arena, const char *root, ilap_machine *machine) {
    const char *memory = ilap_read_in(arena, root, "proc/meminfo");
    const char *available = ilap_proc_field(arena, memory, "MemAvailable");
    *machine = (ilap_machine){
        .can_pin = true,
        .memory_bytes = 1024 * ilap_proc_number(ilap_proc_field(arena, memory, "MemTotal")),
        .available_bytes = available ? 1024 * ilap_proc_number(available) : INFINITY,
    };
    const char *nodes = ilap_read_in(arena, root, "sys/devices/system/node/online");
    machine->several_nodes = nodes && strpbrk(nodes, "-,");
    const char *turns = ilap_read_in(arena, root, "proc/self/schedstat");
    if (!turns || ilap_proc_number(strrchr(turns, ' ')) == 0)
        ILAP_PUSH(arena, &machine->lacks, ILAP_LACKS_THREAD_WAITS);
    machine->power = ilap_read_power_state(root);
    ilap_name_machine(arena, machine);
    ilap_cpu_kinds kinds = ilap_read_cpu_names(arena, root, machine);
    read_affinity(arena, root, machine);
    read_cores(arena, root, &kinds, machine);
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

int ilap_current_cpu(void) { return sched_getcpu(); }

const char *ilap_own_path(ilap_arena *arena) {
    return ilap_is_file("/proc/self/exe") ? ilap_path_resolve(arena, "/proc/self/exe") : NULL;
}
