/* Timing a block of calls that several streams make at once, each back to back. */
#pragma once

#include "measuring/runner/requests.h"

/* Makes that many calls and a few more, and records nothing. The rest is as in window.h. */
bool ilap_make_overlapped_calls(ilap_contender *contender, ilap_arena *arena, size_t untimed,
                                size_t timed, ilap_call_list *inputs, ilap_reply *reply);

/* Times at least that many calls, after some untimed ones in each stream. Gives the block as
 * recorded; NULL if it has no call. A call that fails fails the variant. */
ilap_block *ilap_time_overlapped_block(ilap_contender *contender, size_t calls,
                                       size_t rewarm_calls);
