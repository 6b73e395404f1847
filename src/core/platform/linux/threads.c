#include "core/platform/threads.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/platform/clock.h"
#include "core/platform/files.h"
#include "core/platform/linux/thread_clock.h"

static bool read_thread(ilap_arena *arena, const char *id, ilap_thread *thread) {
    char *at = ilap_read_text(arena, ilap_format(arena, "/proc/self/task/%s/schedstat", id));
    struct timespec ran;
    thread->id = strtol(id, NULL, 10);
    thread->is_main = thread->id == getpid();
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
