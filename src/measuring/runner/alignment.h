/* Putting two models' outputs in the same terms, whatever their exporters made of them. */
#pragma once

#include "formats/signature.h"

typedef struct ilap_alignment {
    ilap_tensors outputs, references; /* counterparts have the same name, layout and scale */
    ilap_strings matched;             /* what that took, in words */
} ilap_alignment;

/* `theirs` is NULL for references that came from a file. */
ilap_alignment ilap_align_outputs(ilap_arena *arena, const ilap_signature *own,
                                  const ilap_tensors *outputs, const ilap_signature *theirs,
                                  const ilap_tensors *references, bool formats_differ);
