/* What puts a candidate out, however fast it is. */
#pragma once

#include "measures/asked.h"
#include "measuring/runner/contender.h"

/* NULL if nothing does. `reference` is the one whose outputs it was compared with. */
const char *ilap_find_offence(ilap_arena *arena, const ilap_contender *contender,
                              const ilap_contender *reference, const ilap_asked *asked);
