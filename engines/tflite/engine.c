#include "engines/tflite/engine.h"

#include "engines/python/engine.h"
#include "engines/tflite/tuning.h"
#include "formats/tflite.h"

static const ilap_library library = {
    .name = "tflite",
    .file = "ai_edge_litert",
    .is_module = true,
    .remedy = "Run 'pip install ai-edge-litert', or name its environment with --runtime."};

const ilap_engine ilap_tflite = {.name = "tflite",
                                 .formats = {&ilap_tfl3_format},
                                 ILAP_PYTHON_DRIVEN(0),
                                 .tuning = &ilap_tflite_tuning,
                                 .library = &library};
