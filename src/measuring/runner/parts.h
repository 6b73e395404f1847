/* From the events of a call to its phases, gaps and marks. */
#pragma once

#include "measuring/protocol/protocol.h"
#include "result/launch.h"

typedef ILAP_LIST(ilap_event) ilap_events;

/* A phase, a gap or a mark, while the calls of one block are added to it. */
typedef struct ilap_part {
    ilap_phase_kind kind;
    uint64_t names[2]; /* as the worker numbers them: a gap's two sides, or a mark and its phase */
    size_t parent;     /* the index of the phase that it lies within, plus one; or 0 */
    const char *name, *since;
    bool on_other_thread;
    size_t count;                                  /* of its occurrences */
    ilap_numbers ns, overlap_ns, start_ns, end_ns; /* one for each call */
} ilap_part;
typedef ILAP_LIST(ilap_part) ilap_parts;

/* Adds the block's latest call to its parts. Those at the top level, less their overlaps, add up to
 * that call's time exactly. False if a mark was dated outside the call, and so left out. */
bool ilap_add_parts(ilap_arena *arena, ilap_block *block, ilap_parts *parts,
                    const ilap_events *events, const ilap_strings *names);

/* After the block's last call: gives it its phases. */
void ilap_finish_parts(ilap_arena *arena, ilap_block *block, const ilap_parts *parts);
