/* LiteRT's profiler, read after each call. */
#pragma once

#include "compile.h"
#include "trace.h"

#include <limits.h>

typedef struct lrt_profile {
    FILE *file; /* NULL unless this worker profiles */
    char path[PATH_MAX];
    LiteRtProfiler profiler;
    int device;
    double start_us, end_us; /* of the latest call; the end is 0 once it is written */
    size_t calls;
} lrt_profile;

bool lrt_open_profile(lrt_profile *profile, const lrt_compiled *compiled);
/* Between calls: writes the latest, and starts afresh. */
bool lrt_turn_profile(lrt_profile *profile);
bool lrt_finish_profile(lrt_profile *profile, const char *path);
