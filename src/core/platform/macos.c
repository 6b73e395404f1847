#include "core/platform/system.h"

#include "core/base/units.h"
#include "core/platform/files.h"

#include <libproc.h>
#include <limits.h>
#include <mach-o/dyld.h>
#include <mach/mach.h>
#include <math.h>
#include <sys/resource.h>
#include <sys/sysctl.h>
#include <unistd.h>

/* Both sizes of integer read correctly, since every Mac is little-endian. */
static uint64_t read_number(const char *name) {
    uint64_t value = 0;
    size_t size = sizeof value;
    return sysctlbyname(name, &value, &size, NULL, 0) == 0 ? value : 0;
}

static double available_bytes(double total_bytes) {
    vm_statistics64_data_t pages;
    mach_msg_type_number_t count = HOST_VM_INFO64_COUNT;
    if (host_statistics64(mach_host_self(), HOST_VM_INFO64, (host_info64_t)&pages, &count) !=
        KERN_SUCCESS)
        return total_bytes;
    return ((double)pages.free_count + pages.inactive_count) * (double)sysconf(_SC_PAGESIZE);
}

void ilap_read_machine(ilap_arena *arena, const char *root, ilap_machine *machine) {
    static const char *const features[][2] = {{"hw.optional.avx2_0", "avx2"},
                                              {"hw.optional.avx512f", "avx512f"},
                                              {"hw.optional.neon", "asimd"},
                                              {"hw.optional.arm.FEAT_FP16", "asimdhp"},
                                              {"hw.optional.arm.FEAT_DotProd", "asimddp"},
                                              {"hw.optional.arm.FEAT_I8MM", "i8mm"},
                                              {"hw.optional.arm.FEAT_BF16", "bf16"},
                                              {"hw.optional.arm.FEAT_SME", "sme"}};
    (void)root;
    char brand[256] = "unknown CPU";
    size_t size = sizeof brand - 1;
    sysctlbyname("machdep.cpu.brand_string", brand, &size, NULL, 0);
    bool mixed = read_number("hw.nperflevels") > 1;
    *machine = (ilap_machine){
        .cpu = ilap_strdup(arena, brand),
        .logical_cpus = read_number("hw.logicalcpu"),
        .allowed_cores = read_number(mixed ? "hw.perflevel0.physicalcpu" : "hw.physicalcpu"),
        .mixed_cores = mixed,
        .memory_bytes = (double)read_number("hw.memsize"),
    };
    machine->available_bytes = available_bytes(machine->memory_bytes);
    for (size_t cpu = 0; cpu < machine->logical_cpus; cpu++)
        ilap_cpuset_add(&machine->allowed, cpu);
    for (size_t i = 0; i < ILAP_COUNT(features); i++)
        if (read_number(features[i][0])) ILAP_PUSH(arena, &machine->features, features[i][1]);
}

ilap_cpu_times ilap_read_cpu_times(const char *root, const ilap_cpuset *cpus) {
    (void)root, (void)cpus; /* with no affinity, this is always every CPU */
    host_cpu_load_info_data_t load;
    mach_msg_type_number_t count = HOST_CPU_LOAD_INFO_COUNT;
    if (host_statistics(mach_host_self(), HOST_CPU_LOAD_INFO, (host_info_t)&load, &count) !=
        KERN_SUCCESS)
        return (ilap_cpu_times){NAN, NAN, NAN};
    double tick_ns = ILAP_S / (double)sysconf(_SC_CLK_TCK);
    double ticks = (double)load.cpu_ticks[CPU_STATE_USER] + load.cpu_ticks[CPU_STATE_SYSTEM] +
                   load.cpu_ticks[CPU_STATE_NICE];
    return (ilap_cpu_times){ticks * tick_ns, load.cpu_ticks[CPU_STATE_IDLE] * tick_ns, tick_ns};
}

double ilap_peak_rss_bytes(pid_t pid) {
    struct rusage_info_v4 usage;
    if (proc_pid_rusage(pid, RUSAGE_INFO_V4, (rusage_info_t *)&usage) != 0) return 0;
    return (double)ILAP_MAX(usage.ri_lifetime_max_phys_footprint, usage.ri_resident_size);
}

bool ilap_has_loaded(pid_t pid, const char *name) {
    (void)pid, (void)name;
    return false;
}

int ilap_current_cpu(void) { return -1; }

const char *ilap_own_path(ilap_arena *arena) {
    char path[PATH_MAX];
    uint32_t size = sizeof path;
    if (_NSGetExecutablePath(path, &size) != 0) return NULL;
    return ilap_path_resolve(arena, ilap_strdup(arena, path));
}

bool ilap_pin_self(const ilap_cpuset *cpus) {
    (void)cpus;
    return false;
}

/* macOS has no such call; the guardian does this job alone. */
void ilap_die_with_parent(void) {}

ilap_pids ilap_find_marked(ilap_arena *arena, const char *pair, pid_t group) {
    (void)arena, (void)pair, (void)group;
    return (ilap_pids){0};
}

void ilap_die_first(void) {}
