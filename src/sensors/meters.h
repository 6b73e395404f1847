/* Counters of energy: a GPU's, and those of the CPU that Linux shows under powercap. */
#pragma once

#include "sensors/gpus.h"

typedef struct ilap_meter {
    const char *name;    /* of what it covers */
    const ilap_gpu *gpu; /* or else it is a file */
    const char *path;
    double wraps_at_joules; /* 0 for never */
    double reading_joules;  /* the counter's latest */
    double total_joules;    /* since the meter was found */
} ilap_meter;
typedef ILAP_LIST(ilap_meter) ilap_meters;

/* Each of these adds meters, and gives NULL; or else why it cannot. */
const char *ilap_add_cpu_meters(ilap_arena *arena, ilap_meters *meters);
const char *ilap_add_gpu_meter(ilap_arena *arena, const ilap_gpu *gpu, ilap_meters *meters);

/* Brings its total up to date; that is NaN once a reading has failed. A meter must be read more
 * often than it wraps. */
void ilap_read_meter(ilap_meter *meter);
