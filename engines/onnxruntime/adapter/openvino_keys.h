/* The options of the built-in OpenVINO provider that its plugin ignores, and the properties of
 * OpenVINO that stand for them. The adapter and tune's recipe both read this. */
#pragma once

#include <stddef.h>

#define ORT_OPENVINO_THREADS "INFERENCE_NUM_THREADS"

static const struct ort_openvino_key {
    const char *option;
    const char *when; /* the option's value, in any case; NULL for all */
    const char *property;
    const char *value; /* NULL for the option's own */
} ort_openvino_keys[] = {
    {"cache_dir", NULL, "CACHE_DIR", NULL},
    {"num_streams", NULL, "NUM_STREAMS", NULL},
    {"model_priority", NULL, "MODEL_PRIORITY", NULL},
    {"precision", "FP32", "INFERENCE_PRECISION_HINT", "f32"},
    {"precision", "FP16", "INFERENCE_PRECISION_HINT", "f16"},
    {"precision", "ACCURACY", "EXECUTION_MODE_HINT", "ACCURACY"},
    {"enable_opencl_throttling", "true", "GPU_QUEUE_THROTTLE", "LOW"},
    {"enable_qdq_optimizer", "true", "NPU_QDQ_OPTIMIZATION", "YES"},
};
