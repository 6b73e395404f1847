#include "core/platform/suspend.h"

#include <stdatomic.h>

#include "core/platform/clock.h"

static _Atomic uint64_t suspended_ns;

uint64_t ilap_awake_ns(void) {
    /* A signal's handler may run between the two readings. */
    for (;;) {
        uint64_t before_ns = suspended_ns, now_ns = ilap_now_ns();
        if (before_ns == suspended_ns) return now_ns - before_ns;
    }
}

double ilap_since_ns(uint64_t awake_ns) { return (double)(ilap_awake_ns() - awake_ns); }

void ilap_note_suspension(uint64_t ns) { suspended_ns += ns; }
