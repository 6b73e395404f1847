#include "core/platform/move.h"

#include <sched.h>

#ifdef __linux__

void ilap_move_to_cpu(size_t cpu) {
    cpu_set_t allowed, one;
    if (sched_getcpu() == (int)cpu || sched_getaffinity(0, sizeof allowed, &allowed) != 0 ||
        !CPU_ISSET(cpu, &allowed))
        return;
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    if (sched_setaffinity(0, sizeof one, &one) == 0) sched_setaffinity(0, sizeof allowed, &allowed);
}
#else
void ilap_move_to_cpu(size_t cpu) { (void)cpu; }
#endif
