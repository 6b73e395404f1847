/* Timing a block of calls that several streams make at once, each back to back. */
#pragma once

#include "measuring/runner/contender.h"

/* Times at least that many calls, after some untimed ones in each stream. Gives the block as
 * recorded; NULL if it has no call. A call that fails fails the variant. */
ilap_block *ilap_time_overlapped_block(ilap_contender *contender, size_t calls,
                                       size_t rewarm_calls);
