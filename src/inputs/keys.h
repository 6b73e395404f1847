/* Exporters rename and reorder a model's inputs and outputs. Those that stand for the same thing
 * get one key, which is the first model's name for it. */
#pragma once

#include "formats/signature.h"

/* A key for each of `own`: its own name, where `first` has nothing like it. Only files of two
 * formats are paired in part, since there an exporter may have dropped an input. */
const char **ilap_keys_for(ilap_arena *arena, const ilap_ports *first, const ilap_ports *own,
                           bool formats_differ);
