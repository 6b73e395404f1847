#include "core/platform/system.h"

#include <math.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/platform/files.h"
#include "core/platform/windows/handles.h"
#include "native.h"

#include <winternl.h>

enum { GROUP_CPUS = 64 };

/* Windows splits more than 64 CPUs into groups, and a mask covers only one. */
static bool has_several_groups(void) { return GetActiveProcessorGroupCount() > 1; }

static const char *read_cpu_name(ilap_arena *arena) {
    wchar_t name[256];
    DWORD size = sizeof name;
    return RegGetValueW(HKEY_LOCAL_MACHINE, L"HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0",
                        L"ProcessorNameString", RRF_RT_REG_SZ, NULL, name, &size) == ERROR_SUCCESS
               ? ilap_trim(arena, ilap_narrow(arena, name))
               : "unknown CPU";
}

/* By the numbers of the PF_ constants, of which older headers lack some; under Linux's names. */
static void read_features(ilap_arena *arena, ilap_machine *machine) {
    static const struct {
        DWORD number;
        const char *name;
    } features[] = {{10, "sse2"},    {36, "ssse3"},   {37, "sse4_1"},  {38, "sse4_2"},
                    {39, "avx"},     {40, "avx2"},    {41, "avx512f"}, {19, "asimd"},
                    {67, "asimdhp"}, {43, "asimddp"}, {66, "i8mm"},    {68, "bf16"},
                    {46, "sve"},     {47, "sve2"},    {70, "sme"},     {71, "sme2"}};
    for (size_t i = 0; i < ILAP_COUNT(features); i++)
        if (IsProcessorFeaturePresent(features[i].number))
            ILAP_PUSH(arena, &machine->features, features[i].name);
}

static void read_affinity(ilap_machine *machine) {
    DWORD_PTR own = 0, all = 0;
    machine->logical_cpus = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    machine->can_pin =
        !has_several_groups() && GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
    machine->allowed.bits[0] = own;
    for (size_t cpu = 0; !machine->can_pin && cpu < machine->logical_cpus; cpu++)
        ilap_cpuset_add(&machine->allowed, cpu);
}

/* A higher efficiency class is a faster core. All have 0 where they are alike. */
static void read_cores(ilap_arena *arena, ilap_machine *machine) {
    DWORD size = 0;
    GetLogicalProcessorInformationEx(RelationProcessorCore, NULL, &size);
    char *records = ILAP_NEW(arena, char, size);
    if (!GetLogicalProcessorInformationEx(RelationProcessorCore, (void *)records, &size)) size = 0;
    size_t counts[256] = {0}, cores = 0;
    const SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX *core;
    for (DWORD at = 0; at < size; at += core->Size) {
        core = (const void *)(records + at);
        /* The class follows the flags, and older headers do not name it. */
        if (!machine->can_pin || (core->Processor.GroupMask[0].Mask & machine->allowed.bits[0]))
            counts[((const BYTE *)&core->Processor)[1]]++;
    }
    for (size_t speed = 0; speed < ILAP_COUNT(counts); speed++) {
        cores += counts[speed];
        if (counts[speed]) machine->allowed_cores = counts[speed];
    }
    machine->mixed_cores = machine->allowed_cores < cores;
}

static void name_machine(ilap_arena *arena, ilap_machine *machine) {
    enum { FIRST_BUILD_OF_11 = 22000, ARM64 = 12 };
    char name[256] = "";
    OSVERSIONINFOW version = {sizeof version};
    SYSTEM_INFO own;
    GetComputerNameExA(ComputerNameDnsHostname, name, &(DWORD){sizeof name});
    GetVersionExW(&version);
    GetSystemInfo(&own);
    const char *wine = ilap_wine_version();
    machine->name = ilap_strdup(arena, name);
    machine->os =
        wine ? ilap_format(arena, "Wine %s", wine)
             : ilap_format(arena, "Windows %lu (build %lu)",
                           version.dwBuildNumber >= FIRST_BUILD_OF_11 ? 11 : version.dwMajorVersion,
                           version.dwBuildNumber);
    machine->arch = own.wProcessorArchitecture == ARM64 ? "arm64" : "x86_64";
    if (!ilap_cpu_is_x86() && own.wProcessorArchitecture != ARM64) machine->emulated_on = "arm64";
}

/* The flag of the battery saver follows the battery's percentage, and older headers do not name it.
 */
ilap_power_state ilap_read_power_state(const char *root) {
    (void)root;
    SYSTEM_POWER_STATUS status;
    return (ilap_power_state){.is_saving_power =
                                  GetSystemPowerStatus(&status) && ((const BYTE *)&status)[3] == 1};
}

void ilap_read_machine(ilap_arena *arena, const char *root, ilap_machine *machine) {
    MEMORYSTATUSEX memory = {sizeof memory};
    ULONG highest_node = 0;
    LARGE_INTEGER ticks_per_second;
    QueryPerformanceFrequency(&ticks_per_second);
    GlobalMemoryStatusEx(&memory);
    GetNumaHighestNodeNumber(&highest_node);
    *machine = (ilap_machine){.cpu = read_cpu_name(arena),
                              .clock_step_ns = ILAP_S / (double)ticks_per_second.QuadPart,
                              .several_nodes = highest_node > 0,
                              .memory_bytes = (double)memory.ullTotalPhys,
                              .available_bytes = (double)memory.ullAvailPhys,
                              .power = ilap_read_power_state(root)};
    name_machine(arena, machine);
    read_features(arena, machine);
    read_affinity(machine);
    read_cores(arena, machine);
    if (!machine->can_pin) ILAP_PUSH(arena, &machine->lacks, ILAP_LACKS_PINNING);
    ILAP_PUSH(arena, &machine->lacks, ILAP_LACKS_THREAD_WAITS);
    ILAP_PUSH(arena, &machine->lacks, ILAP_LACKS_EXACT_CPU_TIME);
}

/* The kernel's time includes the idle time. */
ilap_cpu_times ilap_read_cpu_times(const char *root, const ilap_cpuset *cpus) {
    (void)root;
    const double unit_ns = 100, tick_ns = 15.625 * ILAP_MS;
    SYSTEM_PROCESSOR_PERFORMANCE_INFORMATION each[GROUP_CPUS];
    ULONG size = 0;
    ilap_cpu_times times = {0};
    /* Wine does not give a child's time, so the workers' would pass for other work. */
    if (has_several_groups() || ilap_wine_version() ||
        NtQuerySystemInformation(SystemProcessorPerformanceInformation, each, sizeof each, &size) <
            0)
        return (ilap_cpu_times){NAN, NAN, NAN};
    for (size_t cpu = 0; cpu < size / sizeof *each; cpu++) {
        if (!ilap_cpuset_has(cpus, cpu)) continue;
        times.idle_ns += unit_ns * (double)each[cpu].IdleTime.QuadPart;
        times.busy_ns +=
            unit_ns * (double)(each[cpu].KernelTime.QuadPart + each[cpu].UserTime.QuadPart -
                               each[cpu].IdleTime.QuadPart);
        times.step_ns = hypot(times.step_ns, tick_ns);
    }
    return times;
}

bool ilap_has_loaded(pid_t pid, const char *name) {
    (void)pid, (void)name;
    return false;
}

int ilap_current_cpu(void) { return (int)GetCurrentProcessorNumber(); }

uintmax_t ilap_user_number(void) { return 0; }

const char *ilap_own_path(ilap_arena *arena) {
    char path[PATH_MAX];
    return GetModuleFileNameA(NULL, path, sizeof path)
               ? ilap_path_resolve(arena, ilap_strdup(arena, path))
               : NULL;
}
