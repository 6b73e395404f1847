/* Time, less that for which the tool was suspended. */
#pragma once

#include <stdint.h>

/* A clock that stands still while the tool is suspended: the one for budgets and deadlines. */
uint64_t ilap_awake_ns(void);
double ilap_since_ns(uint64_t awake_ns);

/* Takes a suspension off that clock: Ctrl-Z, a paused container, a closed lid. */
void ilap_note_suspension(uint64_t ns);
