#include "measuring/runner/calls.h"

#include <math.h>

#include "core/base/units.h"
#include "core/platform/suspend.h"
#include "core/stats/summary.h"
#include "measures/samples.h"
#include "measuring/runner/requests.h"
#include "requests/padding.h"

/* After a stop, a core takes this long to recover, however many calls that is. */
#define REWARM_NS 2000000U
#define LONGEST_REQUEST_NS (250 * ILAP_MS)

void ilap_begin_time_request(ilap_contender *contender, const ilap_block_request *request) {
    ilap_block_request whole = *request;
    whole.workload = contender->instance.workload;
    ilap_begin_message(&contender->instance.worker.request, ILAP_MSG_TIME);
    ILAP_PUT_STRUCT(&contender->instance.worker.request, &whole);
}

bool ilap_request_calls(ilap_contender *contender, ilap_arena *arena, ilap_block_request request,
                        ilap_call_list calls, ilap_reply *reply) {
    /* The first of several is only for untimed calls. */
    if (calls.count > 1 && !request.rewarm_calls && !request.rewarm_ns)
        calls = (ilap_call_list){calls.items + 1, calls.count - 1};
    ilap_begin_time_request(contender, &request);
    *reply = (ilap_reply){0};
    if (!ilap_put_requests(contender, &calls)) return false;
    const ilap_traffic *traffic = contender->feed->traffic;
    if (traffic)
        contender->instance.latest_call =
            calls.count ? calls.items[calls.count - 1] : traffic->order->typical;
    ilap_worker_send(&contender->instance.worker);
    if (ilap_await_times(contender, arena, "running the model", request.calls,
                         (double)request.pause_ns, reply))
        return true;
    ilap_blame_request(contender, &calls, reply->failed_at);
    return false;
}

/* Calls that met a suspension are made again, after re-warming; `was_suspended` then stays set.
 * With `one_will_do`, a single call is made in their place. */
static bool time_calls(ilap_contender *contender, ilap_arena *arena, ilap_block_request request,
                       ilap_call_list calls, bool one_will_do, ilap_reply *reply) {
    enum { MOST_TRIES = 20 };
    int tries = 0;
    /* The first call is left where the load was, as in the user's program. */
    request.start_cpu =
        contender->instance.has_called ? contender->instance.options.start_cpu : ILAP_ANY_CPU;
    contender->instance.has_called = true;
    for (;;) {
        if (++tries > MOST_TRIES) {
            ilap_error error;
            ilap_error_set(&error,
                           "its worker kept being stopped and resumed, so no call could be timed");
            ilap_error_hint(&error, "Run it without cpulimit, or whatever else sends it SIGSTOP.");
            return ilap_fail_contender(contender, &error);
        }
        if (!ilap_request_calls(contender, arena, request, calls, reply)) return false;
        if (!reply->was_suspended) break;
        if (one_will_do) {
            request.calls = 1;
        } else {
            request.rewarm_calls = ILAP_MAX(request.rewarm_calls, 1);
            request.rewarm_ns = ILAP_MAX(request.rewarm_ns, REWARM_NS);
        }
    }
    reply->was_suspended = tries > 1;
    contender->instance.waits = reply->waits;
    ILAP_EACH (time_ns, &reply->numbers)
        contender->slowest_ns = fmax(contender->slowest_ns, *time_ns);
    contender->call_ns = ilap_median(reply->numbers.items,
                                     request.pause_after ? request.pause_after : request.calls);
    return true;
}

bool ilap_time_calls(ilap_contender *contender, ilap_arena *arena, size_t calls,
                     ilap_reply *reply) {
    return time_calls(contender, arena, (ilap_block_request){.calls = calls}, (ilap_call_list){0},
                      true, reply);
}

bool ilap_time_request(ilap_contender *contender, ilap_arena *arena, size_t call,
                       ilap_reply *reply) {
    double call_ns = contender->call_ns;
    bool sound = time_calls(contender, arena, (ilap_block_request){.calls = 1},
                            (ilap_call_list){&call, 1}, true, reply);
    contender->call_ns = call_ns;
    return sound;
}

bool ilap_read_outputs(ilap_contender *contender, ilap_arena *arena, ilap_reply *reply) {
    ilap_begin_message(&contender->instance.worker.request, ILAP_MSG_OUTPUTS);
    ilap_worker_send(&contender->instance.worker);
    if (!ilap_await_times(contender, arena, "reading the outputs", 0, 0, reply)) return false;
    ilap_clear_padding(contender->feed, contender->instance.latest_call, &reply->tensors);
    return true;
}

size_t ilap_calls_at_once(const ilap_contender *contender, size_t calls) {
    return (size_t)fmin(fmax(LONGEST_REQUEST_NS / contender->call_ns, 1), (double)calls);
}

/* Adds the first `count` of a reply's calls to the block. */
static void keep(ilap_contender *contender, ilap_block *block, ilap_parts *parts,
                 const ilap_reply *reply, size_t count, const ilap_call_list *calls) {
    ilap_arena *arena = contender->arena;
    contender->instance.calls = reply->calls_made;
    /* The reply comes as the last call ends. */
    if (!block->samples_ns.count) {
        block->start_ns = ilap_since_ns(contender->origin_ns) - fmax(block->pause_ns, 0);
        contender->instance.opening_ns = reply->opening_ns;
        block->calls_before = reply->calls_made - reply->numbers.count;
        ILAP_EACH (call_ns, &reply->numbers) block->start_ns = fmax(block->start_ns - *call_ns, 0);
    }
    for (size_t i = 0; i < count && !ilap_is_full(contender); i++) {
        ILAP_PUSH(arena, &block->samples_ns, reply->numbers.items[i]);
        if (calls->count)
            ilap_note_request(contender, block, calls->items[ILAP_MIN(i + 1, calls->count - 1)]);
        if (i < reply->usage.count) ILAP_PUSH(arena, &block->tokens, reply->usage.items[i]);
        if (i < reply->lengths.count)
            ILAP_PUSH(arena, &block->audio_ns,
                      round(reply->lengths.items[i] / contender->feed->audio.rate * ILAP_S));
        if (i < reply->submits_ns.count && contender->workloads.count)
            ILAP_PUSH(arena, &block->submit_ns, reply->submits_ns.items[i]);
        if (i < reply->token_ns.count) {
            ilap_numbers tokens = {0};
            ILAP_EACH (token_ns, &reply->token_ns.items[i]) ILAP_PUSH(arena, &tokens, *token_ns);
            ILAP_PUSH(arena, &block->token_ns, tokens);
        }
        ilap_fact stray = {ILAP_FACT_WARNING, "stray_mark",
                           "a mark was dated outside its call, and is left out. It takes a "
                           "time.perf_counter() reading from within the call."};
        if (i < reply->events.count &&
            !ilap_add_parts(arena, block, parts, &reply->events.items[i], &reply->event_names))
            ilap_add_facts(contender, &(ilap_facts){&stray, 1, 0});
        contender->samples +=
            1 + 2 * parts->count + (i < reply->token_ns.count ? reply->token_ns.items[i].count : 0);
    }
}

ilap_block *ilap_record_block(ilap_contender *contender, ilap_block *block,
                              const ilap_parts *parts) {
    ilap_blocks *blocks = ilap_current_blocks(contender);
    ilap_series *series = &contender->record->series;
    if (!block->samples_ns.count) return NULL;
    block->start_ns = round(block->start_ns);
    ilap_finish_parts(contender->arena, block, parts);
    ILAP_PUSH(contender->arena, blocks, *block);
    if (!contender->instance.workload)
        ilap_add_to_series(contender->arena, &series->items[series->count - 1], block);
    return &blocks->items[blocks->count - 1];
}

static void add_waits(ilap_block *block, const ilap_waits *waits) {
    if (waits->threads == 0) return;
    block->wait_ns = fmax(block->wait_ns, 0) + waits->wait_ns;
    block->stolen_ns += waits->stolen_ns;
    block->threads = fmax(block->threads, waits->threads);
}

ilap_block *ilap_time_steady_block(ilap_contender *contender, size_t calls, size_t rewarm_calls,
                                   double allowed_ns) {
    ilap_block block;
    ilap_parts parts = {0};
    ilap_clear(&ilap_block_form, &block);
    if (contender->workloads.count)
        block.steps = contender->workloads.items[contender->instance.workload].size;
    ilap_block_request request = {.rewarm_calls = rewarm_calls,
                                  .rewarm_ns = rewarm_calls ? REWARM_NS : 0};
    uint64_t start = ilap_awake_ns();
    bool sound, is_cpu_known = true;
    do {
        ilap_arena arena = {0};
        ilap_reply reply;
        request.calls = ilap_calls_at_once(contender, calls - block.samples_ns.count);
        request.counted_output = contender->audio_output;
        ilap_call_list next = ilap_next_requests(&arena, contender, &request);
        sound = time_calls(contender, &arena, request, next, false, &reply);
        if (sound) keep(contender, &block, &parts, &reply, request.calls, &next);
        if (sound && !ilap_is_remote(contender)) add_waits(&block, &reply.waits);
        is_cpu_known &= reply.cpu_ns > 0 && !ilap_is_remote(contender) && !ilap_is_full(contender);
        if (sound) block.cpu_ns = is_cpu_known ? block.cpu_ns + reply.cpu_ns : 0;
        if (sound && next.count) ilap_pass_requests(contender, &reply.numbers);
        ilap_arena_free(&arena);
        request = (ilap_block_request){0};
    } while (sound && block.samples_ns.count < calls && !ilap_is_full(contender) &&
             ilap_since_ns(start) < allowed_ns);
    return ilap_record_block(contender, &block, &parts);
}

ilap_block *ilap_time_paused_block(ilap_contender *contender, const ilap_paused_calls *calls) {
    ilap_block_request request = {.calls = calls->warm_calls + 1 + calls->later_calls,
                                  .rewarm_ns = (uint64_t)calls->rewarm_ns,
                                  .pause_ns = (uint64_t)calls->pause_ns,
                                  .pause_after = calls->warm_calls,
                                  .counted_output = contender->audio_output};
    const ilap_traffic *traffic = contender->feed->traffic;
    size_t call = traffic ? traffic->order->calls[calls->position % traffic->order->count] : 0;
    ilap_call_list one = {&call, traffic != NULL};
    ilap_reply reply;
    if (ilap_is_full(contender) ||
        !time_calls(contender, contender->arena, request, one, false, &reply))
        return NULL;
    ilap_block block;
    ilap_clear(&ilap_block_form, &block);
    block.pause_ns = calls->pause_ns;
    block.idle_cpu_ns = reply.idle_cpu_ns;
    block.after_ns =
        (ilap_numbers){reply.numbers.items + calls->warm_calls, 1 + calls->later_calls, 0};
    ilap_parts parts = {0};
    keep(contender, &block, &parts, &reply, calls->warm_calls, &one);
    return ilap_record_block(contender, &block, &parts);
}

void ilap_choose_workload(ilap_contender *contender, size_t workload) {
    if (!contender->workloads.count) return;
    ilap_workload *all = contender->workloads.items, *old = &all[contender->instance.workload];
    old->call_ns = contender->call_ns;
    contender->call_ns = all[workload].call_ns > 0 ? all[workload].call_ns
                                                   : old->call_ns * all[workload].size / old->size;
    contender->instance.workload = workload;
}
