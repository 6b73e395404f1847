#include "measuring/runner/work.h"

#include <math.h>

#include "core/platform/suspend.h"
#include "measuring/runner/calls.h"
#include "measuring/runner/overlap.h"
#include "plan/variant_settings.h"

/* At once; more would add to the worker's memory, and tracing each takes a while. */
enum { MOST_CALLS = 50000, MOST_TRACED_CALLS = 200 };

static void count_request(const ilap_contender *contender, size_t call,
                          ilap_sensor_window *window) {
    const ilap_call_facts *facts = &contender->feed->traffic->facts[call];
    window->items += fmax(facts->items, 0);
    if (facts->tokens > 0)
        window->tokens += facts->tokens + (double)contender->feed->variant->tokens;
}

static double known_ns(uint64_t ns) { return ns == ILAP_UNKNOWN_NS ? NAN : (double)ns; }

static bool call_in_a_row(ilap_contender *contender, ilap_arena *arena, ilap_block_request request,
                          ilap_sensor_window *window, ilap_work *work) {
    ilap_call_list next = ilap_next_requests(arena, contender, &request);
    ilap_reply reply;
    request.rewarm_calls = 0;
    if (!ilap_request_calls(contender, arena, request, next, &reply)) return false;
    ILAP_EACH (call_ns, &reply.numbers) window->calls_ns += *call_ns;
    for (size_t i = 1; i < next.count; i++) count_request(contender, next.items[i], window);
    if (!next.count)
        ILAP_EACH (tokens, &reply.usage) window->tokens += *tokens;
    window->calls += (double)request.calls;
    contender->requests.position += request.calls;
    work->was_suspended |= reply.was_suspended;
    if (!reply.device_remark) return true;
    work->work_ns += known_ns(reply.device.work_ns);
    work->copy_ns += known_ns(reply.device.copy_ns);
    work->device_remark = ilap_strdup(contender->arena, reply.device_remark);
    return true;
}

static bool call_in_streams(ilap_contender *contender, ilap_arena *arena, size_t calls,
                            ilap_sensor_window *window, ilap_work *work) {
    ilap_call_list inputs;
    ilap_reply reply;
    if (!ilap_make_overlapped_calls(contender, arena, 0, calls, &inputs, &reply)) return false;
    ILAP_EACH (call, &reply.window.served) {
        if (call->outcome != ILAP_SUCCEEDED) continue;
        window->calls++;
        if (inputs.count) count_request(contender, inputs.items[call->input], window);
    }
    window->calls_ns += (double)reply.window.totals.took_ns;
    contender->requests.position += calls;
    work->was_suspended |= reply.was_suspended;
    return true;
}

bool ilap_work_for(ilap_contender *contender, double wanted_ns, bool times_device,
                   ilap_sensor_window *window, ilap_work *work) {
    size_t streams = times_device ? 1 : ilap_count_streams(contender->feed->variant);
    uint64_t start = ilap_awake_ns();
    bool sound;
    *work = (ilap_work){0};
    window->calls = window->calls_ns = 0;
    do {
        ilap_arena arena = {0};
        /* By the pace so far, which counts what lies between the calls. */
        double spent_ns = ilap_since_ns(start),
               each_ns = window->calls > 0 ? spent_ns / window->calls : contender->call_ns,
               fit = ceil((wanted_ns - spent_ns) / each_ns / (window->calls > 0 ? 1 : 4));
        size_t calls = (size_t)fmin(fmax(fit, 1), times_device ? MOST_TRACED_CALLS : MOST_CALLS);
        sound = streams > 1
                    ? call_in_streams(contender, &arena, ILAP_MAX(calls, streams), window, work)
                    : call_in_a_row(contender, &arena,
                                    (ilap_block_request){calls, .start_cpu = ILAP_ANY_CPU,
                                                         .times_device = times_device},
                                    window, work);
        ilap_arena_free(&arena);
    } while (sound && !isnan(work->work_ns) && ilap_since_ns(start) < wanted_ns);
    window->span_ns = ilap_since_ns(start);
    return sound;
}
