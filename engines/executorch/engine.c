#include "engines/python/engine.h"
#include "engines/executorch/program.h"
#include "engines/executorch/tuning.h"

static const ilap_library library = {
    .name = "executorch",
    .file = "executorch",
    .is_module = true,
    .remedy = "Run 'pip install executorch', or name its environment with --runtime."};

const ilap_engine ilap_executorch = {.name = "executorch",
                                     .formats = {&ilap_executorch_format},
                                     ILAP_PYTHON_DRIVEN(ILAP_HAS_PROFILER),
                                     .tuning = &ilap_executorch_tuning,
                                     .library = &library};
