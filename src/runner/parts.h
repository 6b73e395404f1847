/* From the events of a call to its phases, gaps and marks. */
#pragma once

#include "result/recording.h"

typedef ILAP_LIST(ilap_event) ilap_events;

/* Adds the block's latest call to its parts. Those at the top level, less their overlaps, add up to
 * that call's time exactly. False if a mark was dated outside the call, and so left out. */
bool ilap_add_parts(ilap_arena *arena, ilap_block *block, const ilap_events *events,
                    const ilap_strings *names);
