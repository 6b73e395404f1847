/* What /proc/cpuinfo says of the CPU. On Arm it gives each core's design as two numbers, and no
 * name. */
#pragma once

#include "core/platform/system.h"

typedef struct ilap_cpu_kinds {
    ilap_cpuset little; /* cores that are designed to save power */
} ilap_cpu_kinds;

/* Sets the machine's `cpu` and `features`. */
ilap_cpu_kinds ilap_read_cpu_names(ilap_arena *arena, const char *root, ilap_machine *machine);
