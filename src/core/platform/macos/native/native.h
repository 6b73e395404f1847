/* macOS's names and habits. docs/architecture.md says what each means. */
#pragma once

#include <xlocale.h>

#include "posix.h"

#define ILAP_LIBRARY_SUFFIX ".dylib"
#define ILAP_PLUGIN_SUFFIX ".so"
#define ILAP_LOADER_PATH "DYLD_LIBRARY_PATH"
/* CLOCK_MONOTONIC counts whole microseconds, and CLOCK_MONOTONIC_RAW runs on while a Mac sleeps. */
#define ILAP_STEADY_CLOCK CLOCK_UPTIME_RAW
#define ILAP_WAKING_NS 1200000U
#define ILAP_HAS_DIRECT_READS false

extern char **environ;
