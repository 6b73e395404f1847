/* Linux's names and habits. docs/architecture.md says what each means. */
#pragma once

#include <unistd.h>

#include "posix.h"

#define ILAP_LIBRARY_SUFFIX ".so"
#define ILAP_PLUGIN_SUFFIX ".so"
#define ILAP_LOADER_PATH "LD_LIBRARY_PATH"
#define ILAP_STEADY_CLOCK CLOCK_MONOTONIC_RAW
#define ILAP_WAKING_NS 150000U
#define ILAP_HAS_DIRECT_READS true
