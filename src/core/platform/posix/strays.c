#include "core/platform/posix/strays.h"

#include <poll.h>
#include <signal.h>

#include "core/platform/posix/kernel.h"

const char *ilap_stray_mark(ilap_arena *arena, pid_t tool, pid_t leader) {
    return ilap_format(arena, "ILAP_WORKER=%ld.%ld", (long)tool, (long)leader);
}

size_t ilap_signal_strays(pid_t tool, pid_t leader, int number) {
    ilap_arena arena = {0};
    ilap_pids strays = ilap_find_marked(&arena, ilap_stray_mark(&arena, tool, leader), leader);
    ILAP_EACH (pid, &strays) kill(*pid, number);
    ilap_arena_free(&arena);
    return strays.count;
}

void ilap_kill_strays(pid_t tool, pid_t leader) {
    for (int tries = 0; tries < 100 && ilap_signal_strays(tool, leader, SIGKILL); tries++)
        poll(NULL, 0, 1);
}
