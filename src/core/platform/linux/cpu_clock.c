#include "core/platform/cpu_clock.h"

#include <stdlib.h>
#include <unistd.h>

#include "core/platform/clock.h"
#include "core/platform/files.h"
#include "core/platform/linux/thread_clock.h"
#include "core/platform/threads.h"

/* Linux's clock for the CPU time of all a process's threads. */
static clockid_t clock_of_process(long id) { return (clockid_t)(-8 * id - 6); }

static void add_children(ilap_arena *arena, long parent, ilap_cpu_clock *clock) {
    const char *folder = ilap_format(arena, "/proc/%ld/task", parent);
    ilap_strings threads = ilap_list_folder(arena, folder);
    ILAP_EACH (thread, &threads) {
        char *at = ilap_read_text(arena, ilap_format(arena, "%s/%s/children", folder, *thread));
        for (long child; at && (child = strtol(at, &at, 10)) > 0;) {
            ILAP_PUSH(arena, &clock->descendants, clock_of_process(child));
            add_children(arena, child, clock);
        }
    }
}

ilap_cpu_clock ilap_open_cpu_clock(ilap_arena *arena) {
    ilap_cpu_clock clock = {0};
    ilap_strings ids = ilap_list_folder(arena, "/proc/self/task");
    ILAP_EACH (id, &ids)
        ILAP_PUSH(arena, &clock.threads, ilap_clock_of_thread(strtol(*id, NULL, 10)));
    if (!ilap_has_children()) return clock;
    add_children(arena, getpid(), &clock);
    clock.is_partial = !clock.descendants.count;
    return clock;
}

uint64_t ilap_read_cpu_clock_ns(const ilap_cpu_clock *clock) {
    struct timespec ran;
    uint64_t total_ns = ilap_children_cpu_ns();
    ILAP_EACH (descendant, &clock->descendants)
        if (clock_gettime(*descendant, &ran) == 0) total_ns += ilap_ns_in(ran);
    /* Reading a thread's clock brings its part of the process's up to date. */
    ILAP_EACH (thread, &clock->threads) clock_gettime(*thread, &ran);
    return total_ns + ilap_process_cpu_ns();
}
