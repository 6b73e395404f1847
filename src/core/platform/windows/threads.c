#include "core/platform/threads.h"

#include "core/platform/cpu_clock.h"
#include "core/platform/move.h"
#include "core/platform/windows/handles.h"

static uint64_t children_ns;

ilap_threads ilap_read_threads(ilap_arena *arena) {
    (void)arena;
    return (ilap_threads){0};
}

uint64_t ilap_count_sleeps(void) { return 0; }

bool ilap_has_children(void) { return false; }

void ilap_add_child_cpu(unsigned long long ns) { children_ns += ns; }

uint64_t ilap_children_cpu_ns(void) { return children_ns; }

/* A job's count has the process's in it, where the job keeps one. Wine's does not. */
unsigned long long ilap_cpu_ns_of(HANDLE process, HANDLE job) {
    FILETIME times[4] = {0};
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION all = {0};
    GetProcessTimes(process, &times[0], &times[1], &times[2], &times[3]);
    QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &all, sizeof all, NULL);
    return ILAP_MAX(ilap_ns_in_file_time(times[2]) + ilap_ns_in_file_time(times[3]),
                    100ULL * (uint64_t)(all.TotalUserTime.QuadPart + all.TotalKernelTime.QuadPart));
}

ilap_cpu_clock ilap_open_cpu_clock(ilap_arena *arena) {
    (void)arena;
    return (ilap_cpu_clock){0};
}

uint64_t ilap_read_cpu_clock_ns(const ilap_cpu_clock *clock) {
    (void)clock;
    return ilap_cpu_ns_of(GetCurrentProcess(), NULL);
}

/* The scheduler goes back to a thread's ideal CPU whenever that is free. */
void ilap_move_to_cpu(size_t cpu) {
    DWORD_PTR allowed, all;
    HANDLE self = GetCurrentThread();
    if (cpu >= 64 || GetCurrentProcessorNumber() == cpu ||
        !GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) || !(allowed >> cpu & 1))
        return;
    SetThreadIdealProcessor(self, (DWORD)cpu);
    DWORD_PTR before = SetThreadAffinityMask(self, (DWORD_PTR)1 << cpu);
    if (before) SetThreadAffinityMask(self, before);
}

/* Every sleep is on a timer of high resolution already. */
void ilap_wake_on_time(void) {}
