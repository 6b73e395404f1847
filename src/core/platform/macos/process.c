#include "core/platform/process.h"

#include <libproc.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include "core/platform/posix/kernel.h"

/* The footprint counts a GPU's buffers and compressed pages, but no mapped file, which is where a
 * GGUF model's weights are. The resident size counts those, and has no peak that can be read from
 * outside. */
double ilap_peak_rss_bytes(const ilap_process *process) {
    struct rusage_info_v4 usage;
    if (proc_pid_rusage(process->pid, RUSAGE_INFO_V4, (rusage_info_t *)&usage) != 0) return 0;
    return (double)ILAP_MAX(usage.ri_lifetime_max_phys_footprint, usage.ri_resident_size);
}

bool ilap_has_loaded(pid_t pid, const char *name) {
    (void)pid, (void)name;
    return false;
}

/* The default is 8 kB. */
void ilap_widen_channel(int socket) {
    int bytes = 1 << 18;
    setsockopt(socket, SOL_SOCKET, SO_SNDBUF, &bytes, sizeof bytes);
    setsockopt(socket, SOL_SOCKET, SO_RCVBUF, &bytes, sizeof bytes);
}

bool ilap_pin_self(const ilap_cpuset *cpus) {
    (void)cpus;
    return false;
}

/* macOS has no such call; the guardian does this job alone. */
void ilap_die_with_parent(void) {}

void ilap_die_first(void) {}

/* A count, and then the path, the arguments and the environment, each ended by NULs. The system's
 * own protected programs show no environment. With too little room the call gives garbage. */
static bool started_with(pid_t pid, const char *pair, char *room, size_t size) {
    return sysctl((int[]){CTL_KERN, KERN_PROCARGS2, pid}, 3, room, &size, NULL, 0) == 0 &&
           memmem(room, size, pair, strlen(pair) + 1);
}

ilap_pids ilap_find_marked(ilap_arena *arena, const char *pair, pid_t group) {
    enum { MOST_PROCESSES = 1 << 15 };
    ilap_pids found = {0};
    int room_size = 0;
    if (sysctl((int[]){CTL_KERN, KERN_ARGMAX}, 2, &room_size, &(size_t){sizeof room_size}, NULL, 0))
        return found;
    char *room = ILAP_NEW(arena, char, (size_t)room_size);
    pid_t *pids = ILAP_NEW(arena, pid_t, MOST_PROCESSES);
    int bytes = proc_listpids(PROC_UID_ONLY, geteuid(), pids, MOST_PROCESSES * sizeof *pids);
    for (int i = 0; i < bytes / (int)sizeof *pids; i++)
        if (pids[i] > 0 && getpgid(pids[i]) != group &&
            started_with(pids[i], pair, room, (size_t)room_size))
            ILAP_PUSH(arena, &found, pids[i]);
    return found;
}
