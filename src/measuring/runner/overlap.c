#include "measuring/runner/overlap.h"

#include <math.h>

#include "core/platform/suspend.h"
#include "core/stats/summary.h"
#include "measuring/runner/budget.h"
#include "measuring/runner/calls.h"
#include "measuring/runner/window.h"
#include "plan/command_settings.h"

/* Each stream may make this many further calls, to keep up the load on the last timed ones. */
enum { TRAILING_CALLS = 3 };

static ilap_window_order order_calls(const ilap_contender *contender, size_t untimed,
                                     size_t timed) {
    const ilap_traffic *traffic = contender->feed->traffic;
    const ilap_variant *variant = contender->feed->variant;
    size_t streams = ilap_count_streams(variant), set = traffic ? traffic->order->count : 1;
    return (ilap_window_order){
        {.streams = streams,
         .clients = streams,
         .requests = untimed + timed + TRAILING_CALLS * streams,
         .fewest_wanted = untimed + timed,
         .most_wanted = untimed + timed,
         .patience_ns = (uint64_t)ilap_number_of(&variant->settings, &ilap_timeout_setting, 0),
         .takes_inputs_in_order = true},
        .position = contender->requests.position + set - untimed % set};
}

static bool check_answers(ilap_contender *contender, const ilap_window_log *log, size_t wanted) {
    bool is_whole = log->served.count >= wanted && !log->causes.count;
    for (size_t i = 0; is_whole && i < wanted; i++)
        is_whole = log->served.items[i].outcome == ILAP_SUCCEEDED;
    if (is_whole) return true;
    ilap_error error;
    ilap_error_set(&error, "a call failed with %zu at once: %s",
                   ilap_count_streams(contender->feed->variant),
                   log->causes.count ? log->causes.items[0] : "it got no answer");
    return ilap_fail_contender(contender, &error);
}

/* In the order that calls ended, which holds even where one stream starves another. */
static void find_span(ilap_arena *arena, const ilap_window_log *log, size_t untimed, size_t timed,
                      ilap_block *block) {
    ilap_numbers ends_ns = {0};
    ILAP_PUSH(arena, &ends_ns, 0);
    ILAP_EACH (call, &log->served)
        if (call->outcome == ILAP_SUCCEEDED) ILAP_PUSH(arena, &ends_ns, (double)call->end_ns);
    ilap_sort(ends_ns.items, ends_ns.count);
    block->start_ns += ends_ns.items[untimed];
    block->span_ns = fmax(ends_ns.items[untimed + timed] - ends_ns.items[untimed], 1);
}

static void keep_call(ilap_contender *contender, ilap_block *block, const ilap_window_log *log,
                      size_t index, const ilap_call_list *inputs) {
    ilap_arena *arena = contender->arena;
    const ilap_served *call = &log->served.items[index];
    ilap_numbers tokens = {0};
    ILAP_PUSH(arena, &block->samples_ns, fmax((double)(call->end_ns - call->due_ns), 1));
    if (inputs->count) ilap_note_request(contender, block, inputs->items[call->input]);
    if (ilap_is_remote(contender) && call->prompt_tokens + call->generated_tokens)
        ILAP_PUSH(arena, &block->tokens, (double)(call->prompt_tokens + call->generated_tokens));
    ILAP_EACH (token_ns, &log->token_ns.items[index]) ILAP_PUSH(arena, &tokens, *token_ns);
    if (tokens.count) ILAP_PUSH(arena, &block->token_ns, tokens);
    contender->samples += 1 + tokens.count;
}

bool ilap_make_overlapped_calls(ilap_contender *contender, ilap_arena *arena, size_t untimed,
                                size_t timed, ilap_call_list *inputs, ilap_reply *reply) {
    ilap_window_order order = order_calls(contender, untimed, timed);
    return ilap_serve_window(contender, arena, &order, inputs, reply) &&
           check_answers(contender, &reply->window, untimed + timed);
}

/* The window's untimed calls take their share of it. */
static double cpu_of_calls_ns(const ilap_window_log *log, size_t calls) {
    double answered = 0;
    ILAP_EACH (call, &log->served) answered += call->outcome == ILAP_SUCCEEDED;
    return round((double)log->totals.cpu_ns * (double)calls / answered);
}

ilap_block *ilap_time_overlapped_block(ilap_contender *contender, size_t calls,
                                       size_t rewarm_calls) {
    /* Streams may end their calls together, so a block has a whole number for each. */
    size_t streams = ilap_count_streams(contender->feed->variant),
           timed = (calls + streams - 1) / streams * streams,
           untimed = streams * ILAP_MAX(rewarm_calls, contender->call_ns < ILAP_SLOW_CALL_NS);
    ilap_arena arena = {0};
    ilap_call_list inputs;
    ilap_reply reply;
    ilap_block block;
    ilap_clear(&ilap_block_form, &block);
    if (ilap_make_overlapped_calls(contender, &arena, untimed, timed, &inputs, &reply) &&
        !reply.was_suspended) {
        if (!ilap_is_remote(contender)) block.cpu_ns = cpu_of_calls_ns(&reply.window, timed);
        block.start_ns =
            fmax(ilap_since_ns(contender->origin_ns) - (double)reply.window.totals.took_ns, 0);
        find_span(&arena, &reply.window, untimed, timed, &block);
        for (size_t i = untimed; i < untimed + timed; i++)
            keep_call(contender, &block, &reply.window, i, &inputs);
        if (inputs.count) ilap_pass_requests(contender, &block.samples_ns);
    }
    ilap_arena_free(&arena);
    return ilap_record_block(contender, &block, &(ilap_parts){0});
}
