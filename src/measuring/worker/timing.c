#include "measuring/worker/timing.h"

#include "core/platform/channel.h"
#include "core/platform/clock.h"
#include "core/platform/move.h"
#include "measuring/worker/cpu_time.h"
#include "measuring/worker/cuda.h"
#include "measuring/worker/device_time.h"
#include "measuring/worker/host.h"
#include "measuring/worker/phases.h"
#include "measuring/worker/tokens.h"
#include "measuring/worker/waits.h"

static uint64_t calls_made;

/* Gives the CPU time that the process used meanwhile, which is its other threads'. False if the
 * runner gave up. */
static bool idle(const ilap_adapter *adapter, uint64_t pause_ns, uint64_t *cpu_ns) {
    uint64_t before = ilap_process_cpu_ns();
    if (adapter->waiting) adapter->waiting(1);
    bool wanted = !pause_ns || ilap_pause(pause_ns);
    if (adapter->waiting) adapter->waiting(0);
    *cpu_ns = ilap_process_cpu_ns() - before;
    return wanted;
}

/* What is noted of each timed call, beside its time. */
typedef struct {
    uint64_t *submits_ns, *lengths;
    ilap_wait_count waits; /* its arena holds those two as well */
    ilap_cpu_count cpu;
    ilap_device_count device;
    size_t bound; /* the request in use, from 1; or 0 */
} notes;

static void send_extras(const ilap_adapter *adapter, const ilap_block_request *request,
                        const notes *n, uint64_t idle_cpu_ns, uint64_t opening_ns) {
    ilap_counts token_ns, usage;
    ilap_take_tokens(&token_ns, &usage);
    if (token_ns.count) ilap_host_send(ILAP_MSG_TOKENS, token_ns.items, token_ns.count);
    if (usage.count) ilap_host_send(ILAP_MSG_USAGE, usage.items, usage.count);
    if (adapter->synchronize) ilap_host_send(ILAP_MSG_SUBMITS, n->submits_ns, request->calls);
    if (request->counted_output) ilap_host_send(ILAP_MSG_LENGTHS, n->lengths, request->calls);
    ilap_host_send(ILAP_MSG_TOTALS, (uint64_t[]){idle_cpu_ns, calls_made, opening_ns}, 3);
    ilap_send_phases();
}

/* `from_end` counts from 1. */
static bool bind_request(const ilap_adapter *adapter, void *state,
                         const ilap_request_list *requests, size_t from_end, notes *n) {
    size_t number = from_end < requests->count ? requests->count - from_end + 1 : 1;
    if (!requests->count || number == n->bound) return true;
    const ilap_tensors *inputs = &requests->items[number - 1];
    n->bound = number;
    ilap_host_offer_inputs(inputs);
    return !adapter->bind || adapter->bind(state, inputs->items, inputs->count) == 0;
}

/* A target that kept its first inputs would be timed on those, under the names of all requests. */
static bool has_met_request(const ilap_adapter *adapter, const notes *n) {
    return !n->bound || adapter->bind || ilap_host_has_lent_inputs() ||
           !ilap_worker_host.fail("it has no bind, and did not ask for its inputs in this call, so "
                                  "it cannot meet requests",
                                  "Give it a bind, or call the host's input() in each run.");
}

/* A model whose failures are to be counted under load must first get that far, so a call that
 * failed quickly is made again, a few times and after longer and longer pauses. */
static bool may_try_again(const ilap_adapter *adapter, size_t *failures, uint64_t took_ns) {
    static const uint64_t pauses_ms[] = {0, 0, 10, 100, 400, 1000};
    enum { QUICK_MS = 1000, NS_IN_MS = 1000000 };
    uint64_t ignored_ns;
    if (ilap_worker_host.mode() != ILAP_MODE_THROUGHPUT || *failures == ILAP_COUNT(pauses_ms) ||
        took_ns / NS_IN_MS >= QUICK_MS)
        return false;
    ilap_end_tokens_of_call(false, 0);
    ilap_host_send(ILAP_MSG_ALIVE, NULL, 0);
    return idle(adapter, pauses_ms[(*failures)++] * NS_IN_MS, &ignored_ns);
}

static bool make_calls(const ilap_adapter *adapter, void *state, const ilap_block_request *request,
                       const ilap_request_list *requests, uint64_t *samples_ns, notes *n) {
    if (request->start_cpu != ILAP_ANY_CPU) ilap_move_to_cpu(request->start_cpu);
    if (adapter->choose && adapter->choose(state, request->workload)) return false;
    int (*const run)(void *) = adapter->run, (*const synchronize)(void *) = adapter->synchronize;

    uint64_t began = ilap_now_ns(), heard = began, now = began, idle_cpu_ns = 0, opening_ns = 0;
    size_t failures = 0;
    for (uint64_t made = 0, timed = 0; timed < request->calls; made++) {
        bool counts = made >= request->rewarm_calls && now - began >= request->rewarm_ns;
        /* A short call would feel the reading, and has untimed ones after it to recover in. */
        if (made >= request->rewarm_calls && now - began >= request->rewarm_ns / 2) {
            if (!request->pause_after) ilap_open_cpu_count(&n->waits.arena, &n->cpu);
            ilap_begin_wait_count(&n->waits);
        }
        if (now - heard >= ILAP_HEARTBEAT_NS) {
            ilap_host_send(ILAP_MSG_ALIVE, NULL, 0);
            heard = now;
        }
        if (!bind_request(adapter, state, requests, counts ? request->calls - timed : SIZE_MAX,
                          n) ||
            (adapter->reset && adapter->reset(state)) || (synchronize && synchronize(state)))
            return false;
        /* Last of all, so that nothing wakes the device between the pause and the call. */
        if (timed && timed == request->pause_after &&
            !idle(adapter, request->pause_ns, &idle_cpu_ns))
            return false;
        ilap_start_device_time_of_call(&n->device);
        ilap_start_cpu_of_call(&n->cpu);
        ilap_start_phases_of_call();

        uint64_t start = ilap_now_ns();
        bool failed = run(state) != 0;
        uint64_t submitted = synchronize ? ilap_now_ns() : start;
        failed = failed || (synchronize && synchronize(state));
        now = ilap_now_ns();

        if (failed && may_try_again(adapter, &failures, now - start)) continue;
        failures = 0;
        ilap_end_cpu_of_call(&n->cpu, now - start, counts, counts && timed + 1 == request->calls);
        if (failed || (counts && !ilap_keep_phases_of_call(start, now)) ||
            (counts && !ilap_end_device_time_of_call(adapter, state, &n->device)) ||
            !has_met_request(adapter, n))
            return false;
        if (counts && request->counted_output &&
            !ilap_host_count_output(adapter, state, request->counted_output, &n->lengths[timed]))
            return false;
        if (counts) n->submits_ns[timed] = submitted - start;
        /* A coarse clock can read 0, which has no ratio. */
        if (counts) samples_ns[timed++] = now > start ? now - start : 1;
        ilap_end_tokens_of_call(counts, start);
        if (!made) opening_ns = now - start;
        calls_made++;
    }
    ilap_send_waits(&n->waits);
    ilap_send_cpu_time(&n->cpu);
    send_extras(adapter, request, n, idle_cpu_ns, opening_ns);
    return true;
}

bool ilap_time_block(const ilap_adapter *adapter, void *state, const ilap_block_request *request,
                     const ilap_request_list *requests, uint64_t *samples_ns) {
    notes n = {0};
    n.submits_ns = ILAP_NEW(&n.waits.arena, uint64_t, 2 * request->calls);
    n.lengths = n.submits_ns + request->calls;
    bool sound = (!request->times_device || ilap_open_device_count(adapter, state, &n.device)) &&
                 make_calls(adapter, state, request, requests, samples_ns, &n);
    if (request->times_device) ilap_close_device_count(&n.device);
    if (sound && request->calls) ilap_finish_cuda_work(samples_ns[request->calls - 1]);
    if (!sound && n.bound) ilap_host_send(ILAP_MSG_FAILED_AT, &(uint64_t){n.bound}, 1);
    ilap_arena_free(&n.waits.arena);
    return sound;
}
