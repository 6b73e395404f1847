#include "core/platform/cpu_clock.h"

#include <libproc.h>
#include <mach/mach_time.h>
#include <unistd.h>

#include "core/platform/clock.h"
#include "core/platform/threads.h"

static void add_children(ilap_arena *arena, pid_t parent, ilap_cpu_clock *clock) {
    enum { MOST_CHILDREN = 1024 };
    pid_t *children = ILAP_NEW(arena, pid_t, MOST_CHILDREN);
    int count = proc_listchildpids(parent, children, MOST_CHILDREN * sizeof *children);
    for (int i = 0; i < count; i++) {
        ILAP_PUSH(arena, &clock->descendants, children[i]);
        add_children(arena, children[i], clock);
    }
}

ilap_cpu_clock ilap_open_cpu_clock(ilap_arena *arena) {
    ilap_cpu_clock clock = {0};
    if (!ilap_has_children()) return clock;
    add_children(arena, getpid(), &clock);
    clock.is_partial = !clock.descendants.count;
    return clock;
}

/* Another process's times are in ticks of Mach's clock, which on Apple silicon are not 1 ns. */
uint64_t ilap_read_cpu_clock_ns(const ilap_cpu_clock *clock) {
    mach_timebase_info_data_t tick;
    struct rusage_info_v0 usage;
    uint64_t ticks = 0;
    mach_timebase_info(&tick);
    ILAP_EACH (pid, &clock->descendants)
        if (proc_pid_rusage(*pid, RUSAGE_INFO_V0, (rusage_info_t *)&usage) == 0)
            ticks += usage.ri_user_time + usage.ri_system_time;
    return ticks * tick.numer / tick.denom + ilap_children_cpu_ns() + ilap_process_cpu_ns();
}
