#include "worker/timing.h"

#include "platform/clock.h"
#include "worker/host.h"

bool ilap_time_block(const ilap_adapter *adapter, void *state, const ilap_block_request *request,
                     uint64_t *samples_ns) {
    int (*const run)(void *) = adapter->run, (*const synchronize)(void *) = adapter->synchronize;
    uint64_t began = ilap_now_ns(), heard = began, now = began;
    for (uint64_t made = 0, timed = 0; timed < request->calls; made++) {
        bool counts = made >= request->rewarm_calls && now - began >= request->rewarm_ns;
        if (now - heard >= ILAP_HEARTBEAT_NS) {
            ilap_host_send(ILAP_MSG_ALIVE, NULL, 0);
            heard = now;
        }
        if ((adapter->reset && adapter->reset(state)) || (synchronize && synchronize(state)))
            return false;

        uint64_t start = ilap_now_ns();
        bool failed = run(state) || (synchronize && synchronize(state));
        now = ilap_now_ns();

        if (failed) return false;
        /* A coarse clock can read 0, which has no ratio. */
        if (counts) samples_ns[timed++] = now > start ? now - start : 1;
    }
    return true;
}
