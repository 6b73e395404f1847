#include <strings.h>

#include "core/base/text.h"
#include "engines/openvino/ir.h"
#include "engines/openvino/tuning.h"
#include "formats/onnx.h"
#include "formats/tflite.h"
#include "plan/variant.h"
#include "plan/variant_settings.h"

extern const ilap_engine ilap_openvino;

static const ilap_library library = {
    .name = "openvino",
    .file = "libopenvino_c",
    .packaged = "openvino/libs",
    .remedy = "Run 'pip install openvino', or name a build with --runtime."};

static const ilap_setting *const setting_list[] = {
    ILAP_LISTED("static_shapes", NULL,
                "compile for the inputs' exact shapes (default: only for an NPU)",
                .type = ILAP_VALUE_BOOL, .traits = ILAP_PER_VARIANT | ILAP_SWEEPS,
                .engine = &ilap_openvino),
    NULL};
static const ilap_setting_group settings = {"OpenVINO", ILAP_SECTION_ENGINES, setting_list,
                                            "openvino"};

/* A trial load finds which device AUTO stands for, and fills a compile cache. */
static unsigned traits_with(const ilap_assignments *given) {
    const ilap_assignment *device = ilap_lookup(given, &ilap_device_setting);
    bool is_cpu = device->source == ILAP_FROM_DEFAULT || strcasecmp(device->text, "cpu") == 0;
    return is_cpu && !ilap_lookup_key(given, &ilap_engine_option_setting, "CACHE_DIR")
               ? ILAP_LOADS_IN_PARALLEL
               : ILAP_COMPILES_ON_LOAD;
}

static bool check_signatures(ilap_arena *arena, const ilap_plan *plan, ilap_error *error) {
    (void)arena;
    ILAP_EACH (variant, &plan->variants)
        if (variant->backend.engine == &ilap_openvino && variant->model->function)
            return ILAP_FAIL(error, "%s: OpenVINO runs only a file's main signature",
                             variant->model->name);
    return true;
}

const ilap_engine ilap_openvino = {
    .name = "openvino",
    .formats = {&ilap_openvino_ir_format, &ilap_onnx_format, &ilap_tfl3_format},
    .settings = &settings,
    .traits = ILAP_HAS_LIBRARY | ILAP_TAKES_TENSORS | ILAP_TAKES_REQUESTS | ILAP_TAKES_DEVICE |
              ILAP_TAKES_OPTIONS | ILAP_HAS_PROFILER,
    .traits_with = traits_with,
    .check_plan = check_signatures,
    .tuning = &ilap_openvino_tuning,
    .library = &library,
    .adapter = "openvino.so"};
