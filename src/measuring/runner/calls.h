/* Timing calls in a contender's worker, which has loaded its model. A function that returns false
 * has recorded the variant's failure, or met Ctrl-C, and has closed the worker. */
#pragma once

#include "measuring/runner/requests.h"

/* Sends one request, with these calls of its traffic, and waits for the reply. */
bool ilap_request_calls(ilap_contender *contender, ilap_arena *arena, ilap_block_request request,
                        ilap_call_list calls, ilap_reply *reply);

/* Times calls of the feed's own inputs, and records nothing. The reply is put in `arena`. If the
 * worker was suspended meanwhile, the reply has one fresh call instead, and `was_suspended` is set.
 */
bool ilap_time_calls(ilap_contender *contender, ilap_arena *arena, size_t calls, ilap_reply *reply);

/* The same for one call of its traffic. */
bool ilap_time_request(ilap_contender *contender, ilap_arena *arena, size_t call,
                       ilap_reply *reply);

/* Those of its latest call. */
bool ilap_read_outputs(ilap_contender *contender, ilap_arena *arena, ilap_reply *reply);

/* Starts the message, to which requests may be added. */
void ilap_begin_time_request(ilap_contender *contender, const ilap_block_request *request);

/* How many of these calls to ask for at once, so that Ctrl-C or the budget's end loses little. */
size_t ilap_calls_at_once(const ilap_contender *contender, size_t calls);

/* Times one block, and gives it as recorded; NULL if it has no call. A long one ends early once it
 * has taken `allowed_ns`. */
ilap_block *ilap_time_steady_block(ilap_contender *contender, size_t calls, size_t rewarm_calls,
                                   double allowed_ns);

/* Adds it to the launch under way. NULL for a block that has no call. */
ilap_block *ilap_record_block(ilap_contender *contender, ilap_block *block,
                              const ilap_parts *parts);

typedef struct ilap_paused_calls {
    double rewarm_ns;
    size_t warm_calls;
    double pause_ns;
    size_t later_calls; /* after the one that follows the pause */
    size_t
        position; /* with requests: the place in their order of the one that all its calls take */
} ilap_paused_calls;

/* Times calls on both sides of a pause, in which the worker sleeps and is not stopped, and gives
 * the block that it recorded. NULL on failure, and for a contender that is full. */
ilap_block *ilap_time_paused_block(ilap_contender *contender, const ilap_paused_calls *calls);

/* Switches workload. Does nothing for a model that has none. */
void ilap_choose_workload(ilap_contender *contender, size_t workload);
