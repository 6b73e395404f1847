#include "core/platform/system.h"

#include <limits.h>
#include <mach-o/dyld.h>
#include <mach/mach.h>
#include <mach/mach_time.h>
#include <math.h>
#include <string.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include "core/base/units.h"
#include "core/platform/files.h"
#include "core/platform/posix/kernel.h"

/* From notify.h, which a cross compiler may lack. They are part of libSystem, and give 0 for
 * success. */
uint32_t notify_register_check(const char *name, int *token);
uint32_t notify_get_state(int token, uint64_t *state);
uint32_t notify_cancel(int token);

/* Both sizes of integer read correctly, since every Mac is little-endian. */
static uint64_t read_number(const char *name) {
    uint64_t value = 0;
    size_t size = sizeof value;
    return sysctlbyname(name, &value, &size, NULL, 0) == 0 ? value : 0;
}

static const char *read_name(ilap_arena *arena, const char *name, const char *otherwise) {
    char text[256] = "";
    size_t size = sizeof text - 1;
    return sysctlbyname(name, text, &size, NULL, 0) == 0 ? ilap_strdup(arena, text) : otherwise;
}

/* The free pages include those that were read ahead. */
static double available_bytes(double total_bytes) {
    vm_statistics64_data_t pages;
    mach_msg_type_number_t count = HOST_VM_INFO64_COUNT;
    if (host_statistics64(mach_host_self(), HOST_VM_INFO64, (host_info64_t)&pages, &count) !=
        KERN_SUCCESS)
        return total_bytes;
    return ((double)pages.free_count + pages.inactive_count) * (double)vm_kernel_page_size;
}

/* Level 0 is the fastest, and a chip may have two fast levels. */
static void read_cores(ilap_arena *arena, ilap_machine *machine) {
    size_t all = read_number("hw.physicalcpu"), slow = 0;
    for (uint64_t level = 1; level < read_number("hw.nperflevels"); level++) {
        const char *prefix = ilap_format(arena, "hw.perflevel%d", (int)level);
        if (strcmp(read_name(arena, ilap_format(arena, "%s.name", prefix), ""), "Performance") != 0)
            slow += read_number(ilap_format(arena, "%s.physicalcpu", prefix));
    }
    machine->allowed_cores = all - slow;
    machine->mixed_cores = slow > 0;
    machine->logical_cpus = read_number("hw.logicalcpu");
    for (size_t cpu = 0; cpu < machine->logical_cpus; cpu++)
        ilap_cpuset_add(&machine->allowed, cpu);
}

static uint64_t read_state(const char *name) {
    int token;
    uint64_t state = 0;
    if (notify_register_check(name, &token) != 0) return 0;
    notify_get_state(token, &state);
    notify_cancel(token);
    return state;
}

/* The pressure is nominal, moderate, heavy, trapping or sleeping. */
ilap_power_state ilap_read_power_state(const char *root) {
    (void)root;
    uint64_t pressure = read_state("com.apple.system.thermalpressurelevel");
    return (ilap_power_state){.is_saving_power = read_state("com.apple.system.lowpowermode") != 0,
                              .heat = (int)ILAP_MIN(pressure, 3)};
}

void ilap_read_machine(ilap_arena *arena, const char *root, ilap_machine *machine) {
    static const char *const features[][2] = {{"hw.optional.avx2_0", "avx2"},
                                              {"hw.optional.avx512f", "avx512f"},
                                              {"hw.optional.neon", "asimd"},
                                              {"hw.optional.arm.FEAT_FP16", "asimdhp"},
                                              {"hw.optional.arm.FEAT_FHM", "asimdfhm"},
                                              {"hw.optional.arm.FEAT_DotProd", "asimddp"},
                                              {"hw.optional.arm.FEAT_I8MM", "i8mm"},
                                              {"hw.optional.arm.FEAT_BF16", "bf16"},
                                              {"hw.optional.arm.FEAT_SME", "sme"},
                                              {"hw.optional.arm.FEAT_SME2", "sme2"}};
    *machine = (ilap_machine){
        .cpu = read_name(arena, "machdep.cpu.brand_string", "unknown CPU"),
        .emulated_on = read_number("sysctl.proc_translated") ? "arm64" : NULL,
        .memory_bytes = (double)read_number("hw.memsize"),
        .power = ilap_read_power_state(root),
    };
    mach_timebase_info_data_t tick;
    if (mach_timebase_info(&tick) == KERN_SUCCESS)
        machine->clock_step_ns = (double)tick.numer / tick.denom;
    ilap_name_machine(arena, machine);
    const char *version = read_name(arena, "kern.osproductversion", NULL);
    if (version) machine->os = ilap_format(arena, "macOS %s", version);
    machine->available_bytes = available_bytes(machine->memory_bytes);
    read_cores(arena, machine);
    for (size_t i = 0; i < ILAP_COUNT(features); i++)
        if (read_number(features[i][0])) ILAP_PUSH(arena, &machine->features, features[i][1]);
    ILAP_PUSH(arena, &machine->lacks, ILAP_LACKS_PINNING);
    ILAP_PUSH(arena, &machine->lacks, ILAP_LACKS_THREAD_WAITS);
    ILAP_PUSH(arena, &machine->lacks, ILAP_LACKS_EXACT_CPU_TIME);
}

/* Not host_statistics(), which gives a stale copy to a program that asks a few times a second. */
ilap_cpu_times ilap_read_cpu_times(const char *root, const ilap_cpuset *cpus) {
    (void)root, (void)cpus; /* with no affinity, this is always every CPU */
    natural_t count;
    processor_cpu_load_info_t loads;
    mach_msg_type_number_t words;
    if (host_processor_info(mach_host_self(), PROCESSOR_CPU_LOAD_INFO, &count,
                            (processor_info_array_t *)&loads, &words) != KERN_SUCCESS)
        return (ilap_cpu_times){NAN, NAN, NAN};
    double tick_ns = ILAP_S / (double)sysconf(_SC_CLK_TCK);
    ilap_cpu_times times = {.step_ns = tick_ns * sqrt(count)};
    for (natural_t cpu = 0; cpu < count; cpu++)
        for (int state = 0; state < CPU_STATE_MAX; state++)
            *(state == CPU_STATE_IDLE ? &times.idle_ns : &times.busy_ns) +=
                tick_ns * loads[cpu].cpu_ticks[state];
    vm_deallocate(mach_task_self(), (vm_address_t)loads, words * sizeof(integer_t));
    return times;
}

int ilap_current_cpu(void) { return -1; }

const char *ilap_own_path(ilap_arena *arena) {
    char path[PATH_MAX];
    uint32_t size = sizeof path;
    if (_NSGetExecutablePath(path, &size) != 0) return NULL;
    return ilap_path_resolve(arena, ilap_strdup(arena, path));
}
