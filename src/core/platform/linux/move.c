#include "core/platform/move.h"

#include <sched.h>
#include <sys/prctl.h>

#include "core/platform/clock.h"

/* A yield that takes this long let another thread run. */
#define SHARED_FROM_NS 100000U
#define LONGEST_STAY_NS 25000000U
enum { QUICK_YIELDS = 3 };

/* If a thread is running there already, the kernel will part the two. Were it to move this one, the
 * next turn would bring them together again. So this one stays bound until the other has gone. */
static void wait_until_alone(void) {
    uint64_t began = ilap_now_ns(), before = began;
    for (int quick = 0; quick < QUICK_YIELDS && before - began < LONGEST_STAY_NS;) {
        sched_yield();
        uint64_t now = ilap_now_ns();
        quick = now - before < SHARED_FROM_NS ? quick + 1 : 0;
        before = now;
    }
}

void ilap_move_to_cpu(size_t cpu) {
    cpu_set_t allowed, one;
    if (sched_getcpu() == (int)cpu || sched_getaffinity(0, sizeof allowed, &allowed) != 0 ||
        !CPU_ISSET(cpu, &allowed))
        return;
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    if (sched_setaffinity(0, sizeof one, &one) != 0) return;
    wait_until_alone();
    sched_setaffinity(0, sizeof allowed, &allowed);
}

void ilap_wake_on_time(void) { prctl(PR_SET_TIMERSLACK, 1); }
