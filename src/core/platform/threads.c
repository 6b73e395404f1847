#include "core/platform/threads.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "core/platform/clock.h"
#include "core/platform/files.h"

clockid_t ilap_clock_of_thread(long id) { return (clockid_t)(-8 * id - 2); }

static bool read_thread(ilap_arena *arena, const char *id, ilap_thread *thread) {
    char *at = ilap_read_text(arena, ilap_format(arena, "/proc/self/task/%s/schedstat", id));
    struct timespec ran;
    thread->id = strtol(id, NULL, 10);
    if (!at || clock_gettime(ilap_clock_of_thread(thread->id), &ran) != 0) return false;
    thread->ran_ns = ilap_ns_in(ran);
    /* Its time on a core, its time waiting, and its count of turns. All are 0 with counting off. */
    uint64_t numbers[3];
    for (size_t i = 0; i < ILAP_COUNT(numbers); i++) numbers[i] = strtoull(at, &at, 10);
    thread->waited_ns = numbers[1];
    return numbers[2] > 0;
}

ilap_threads ilap_read_threads(ilap_arena *arena) {
    ilap_threads threads = {0};
    ilap_strings ids = ilap_list_folder(arena, "/proc/self/task");
    if (ids.count > ILAP_MOST_THREADS) return threads;
    ILAP_EACH (id, &ids) {
        ilap_thread thread;
        if (read_thread(arena, *id, &thread)) ILAP_PUSH(arena, &threads, thread);
    }
    return threads;
}

uint64_t ilap_count_sleeps(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (uint64_t)usage.ru_nvcsw;
}

bool ilap_has_children(void) {
    return waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0;
}

uint64_t ilap_children_cpu_ns(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_CHILDREN, &usage);
    return (uint64_t)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000000U +
           (uint64_t)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1000U;
}
