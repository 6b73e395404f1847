#include "worker/timing.h"

#include "platform/clock.h"
#include "worker/host.h"
#include "worker/tokens.h"

/* The CPU time that the process used meanwhile, which is its other threads'. */
static uint64_t idle(uint64_t pause_ns) {
    uint64_t before = ilap_process_cpu_ns();
    ilap_sleep_ns(pause_ns);
    return ilap_process_cpu_ns() - before;
}

bool ilap_time_block(const ilap_adapter *adapter, void *state, const ilap_block_request *request,
                     uint64_t *samples_ns, uint64_t *submits_ns) {
    if (adapter->choose && adapter->choose(state, request->workload)) return false;
    int (*const run)(void *) = adapter->run, (*const synchronize)(void *) = adapter->synchronize;
    uint64_t began = ilap_now_ns(), heard = began, now = began, idle_cpu_ns = 0;
    for (uint64_t made = 0, timed = 0; timed < request->calls; made++) {
        bool counts = made >= request->rewarm_calls && now - began >= request->rewarm_ns;
        if (now - heard >= ILAP_HEARTBEAT_NS) {
            ilap_host_send(ILAP_MSG_ALIVE, NULL, 0);
            heard = now;
        }
        if ((adapter->reset && adapter->reset(state)) || (synchronize && synchronize(state)))
            return false;
        /* Last of all, so that nothing wakes the device between the pause and the call. */
        if (timed && timed == request->pause_after) idle_cpu_ns = idle(request->pause_ns);

        uint64_t start = ilap_now_ns();
        bool failed = run(state) != 0;
        uint64_t submitted = synchronize ? ilap_now_ns() : start;
        failed = failed || (synchronize && synchronize(state));
        now = ilap_now_ns();

        if (failed) return false;
        if (counts) submits_ns[timed] = submitted - start;
        /* A coarse clock can read 0, which has no ratio. */
        if (counts) samples_ns[timed++] = now > start ? now - start : 1;
        ilap_end_tokens_of_call(counts, start);
    }
    uint64_t count;
    const uint64_t *tokens = ilap_take_tokens(&count);
    if (count) ilap_host_send(ILAP_MSG_TOKENS, tokens, count);
    if (synchronize) ilap_host_send(ILAP_MSG_SUBMITS, submits_ns, request->calls);
    if (request->pause_after) ilap_host_send(ILAP_MSG_IDLE_CPU, &idle_cpu_ns, 1);
    return true;
}
