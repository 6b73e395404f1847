#include "measuring/runner/requests.h"

#include <math.h>

#include "core/base/text.h"
#include "measuring/runner/budget.h"

/* The worker holds two messages at a time, which count towards its peak memory. */
enum { MOST_BYTES_AT_ONCE = 2 << 20, MOST_NAMED = 3 };

ilap_call_list ilap_next_requests(ilap_arena *arena, const ilap_contender *contender,
                                  ilap_block_request *request) {
    const ilap_traffic *traffic = contender->feed->traffic;
    ilap_call_list calls = {0};
    if (!traffic) return calls;
    const ilap_call_order *order = traffic->order;
    bool needs_making = false;
    for (size_t bytes = 0;
         calls.count < 2 || (calls.count <= request->calls && bytes < MOST_BYTES_AT_ONCE);) {
        size_t call = order->calls[(contender->requests.position + order->count - 1 + calls.count) %
                                   order->count];
        ILAP_PUSH(arena, &calls, call);
        bytes += traffic->facts[call].bytes;
        needs_making |= traffic->is_slow_to_make && !traffic->kept[call].count;
    }
    request->calls = calls.count - 1;
    /* The worker goes cold while a file is decoded. */
    if (needs_making && contender->call_ns < ILAP_SLOW_CALL_NS)
        request->rewarm_calls = ILAP_MAX(request->rewarm_calls, 1);
    return calls;
}

void ilap_pass_requests(ilap_contender *contender, const ilap_numbers *times_ns) {
    ilap_request_progress *progress = &contender->requests;
    ILAP_EACH (time_ns, times_ns) progress->total_ns += *time_ns;
    progress->calls += (double)times_ns->count;
    progress->position += times_ns->count;
    contender->call_ns = progress->total_ns / progress->calls;
}

bool ilap_put_requests(ilap_contender *contender, const ilap_call_list *calls) {
    ILAP_EACH (call, calls) {
        ilap_arena scratch = {0};
        ilap_error error;
        const ilap_tensors *inputs =
            ilap_inputs_of_call(&scratch, contender->feed->traffic, *call, &error);
        if (inputs) ilap_put_tensors(&contender->instance.worker.request, inputs);
        ilap_arena_free(&scratch);
        if (!inputs) return ilap_fail_contender(contender, &error);
    }
    return true;
}

void ilap_blame_request(ilap_contender *contender, const ilap_call_list *calls, size_t failed_at) {
    const ilap_traffic *traffic = contender->feed->traffic;
    ilap_arena *arena = contender->arena;
    ilap_variant_record *record = contender->record;
    ilap_strings names = {0};
    if (!traffic || !record->error) return;
    if (!calls->count)
        ILAP_PUSH(arena, &names, ilap_name_call(arena, traffic, traffic->order->typical));
    ILAP_EACH (call, calls)
        if (!failed_at || failed_at - 1 == ILAP_INDEX(call, calls))
            ilap_push_unique(arena, &names, ilap_name_call(arena, traffic, *call));
    size_t more = names.count > MOST_NAMED ? names.count - MOST_NAMED : 0;
    names.count -= more;
    record->error =
        ilap_format(arena, "on %s%s: %s", ilap_join(arena, &names, " or "),
                    more ? ilap_format(arena, " or one of %zu more", more) : "", record->error);
}

void ilap_note_request(ilap_contender *contender, ilap_block *block, size_t call) {
    const ilap_traffic *traffic = contender->feed->traffic;
    const ilap_call_facts *facts = &traffic->facts[call];
    ilap_arena *arena = contender->arena;
    ILAP_PUSH(arena, &block->requests, (double)call);
    if (facts->items > 0) ILAP_PUSH(arena, &block->items, facts->items);
    if (facts->tokens > 0)
        ILAP_PUSH(arena, &block->tokens, facts->tokens + (double)contender->feed->variant->tokens);
    if (facts->audio_ns > 0) ILAP_PUSH(arena, &block->audio_ns, round(facts->audio_ns));
    /* For what it adds to the result. */
    contender->samples++;
}

bool ilap_share_requests(const ilap_contender *a, const ilap_contender *b) {
    return a->feed->traffic && b->feed->traffic &&
           a->feed->traffic->order == b->feed->traffic->order && !a->twin_of == !b->twin_of &&
           ilap_equal(a->feed->variant->test, b->feed->variant->test);
}
