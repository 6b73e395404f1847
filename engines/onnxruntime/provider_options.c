#include "engines/onnxruntime/provider_options.h"

#include <string.h>
#include <strings.h>

#include "core/base/text.h"
#include "engines/onnxruntime/settings.h"

/* A session option has one of these as its last part, as in "ep.dml.enable_graph_capture". */
static bool is_replay_switch(const char *key) {
    static const char *const switches[] = {"enable_cuda_graph", "trt_cuda_graph_enable",
                                           "enable_hip_graph", "enableGraphCapture",
                                           "enable_graph_capture"};
    const char *dot = strrchr(key, '.');
    for (size_t i = 0; i < ILAP_COUNT(switches); i++)
        if (ilap_equal(dot ? dot + 1 : key, switches[i])) return true;
    return false;
}

ilap_strings ilap_replay_options(ilap_arena *arena, const ilap_assignments *settings) {
    ilap_strings keys = {0};
    ILAP_EACH (given, settings) {
        bool is_for_provider =
            given->setting == &ilap_provider_option_setting ||
            (given->setting == &ilap_session_option_setting && ilap_starts_with(given->key, "ep."));
        if (is_for_provider && is_replay_switch(given->key) && !strchr("0fF", *given->text))
            ILAP_PUSH(arena, &keys, given->key);
    }
    return keys;
}

const char *ilap_openvino_property(ilap_arena *arena, const char *option) {
    static const struct {
        const char *key;
        const char *when; /* the option's value, in any case; NULL for all */
        const char *property;
        const char *value; /* NULL for the option's own */
    } rows[] = {
        {"cache_dir", NULL, "CACHE_DIR", NULL},
        {"num_streams", NULL, "NUM_STREAMS", NULL},
        {"model_priority", NULL, "MODEL_PRIORITY", NULL},
        {"precision", "FP32", "INFERENCE_PRECISION_HINT", "f32"},
        {"precision", "FP16", "INFERENCE_PRECISION_HINT", "f16"},
        {"precision", "ACCURACY", "EXECUTION_MODE_HINT", "ACCURACY"},
        {"enable_opencl_throttling", "true", "GPU_QUEUE_THROTTLE", "LOW"},
        {"enable_qdq_optimizer", "true", "NPU_QDQ_OPTIMIZATION", "YES"},
    };
    const char *key = ilap_pair_key(arena, option), *typed = ilap_pair_value(option);
    for (size_t i = 0; i < ILAP_COUNT(rows); i++)
        if (ilap_equal(key, rows[i].key) && (!rows[i].when || strcasecmp(typed, rows[i].when) == 0))
            return ilap_format(arena, "%s=%s", rows[i].property,
                               rows[i].value ? rows[i].value : typed);
    return NULL;
}
