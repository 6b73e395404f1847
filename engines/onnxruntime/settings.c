#include "engines/onnxruntime/settings.h"

const ilap_setting ilap_provider_setting = ILAP_SETTING(
    "provider", "NAME",
    "cpu, cuda, tensorrt, openvino, coreml, dml, qnn, vitisai, or any other that the build "
    "has (default: cpu)",
    .traits = ILAP_PER_VARIANT | ILAP_SWEEPS | ILAP_HELD_TO_FIRST | ILAP_NAMES_DEVICE,
    .engine = &ilap_onnxruntime);
const ilap_setting ilap_provider_option_setting = ILAP_SETTING(
    "provider_option", "KEY=VALUE", "an option for the provider",
    .traits = ILAP_PER_VARIANT | ILAP_KEYED | ILAP_MAY_BE_PATH, .engine = &ilap_onnxruntime);
const ilap_setting ilap_provider_library_setting =
    ILAP_SETTING("provider_library", "PATH", "a plugin provider's library",
                 .traits = ILAP_PER_VARIANT | ILAP_IS_PATH, .engine = &ilap_onnxruntime);
const ilap_setting ilap_session_option_setting =
    ILAP_SETTING("session_option", "KEY=VALUE", "a session configuration entry",
                 .traits = ILAP_PER_VARIANT | ILAP_KEYED, .engine = &ilap_onnxruntime);

static const ilap_setting *const onnxruntime_settings_list[] = {
    &ilap_provider_setting,
    &ilap_provider_option_setting,
    &ilap_provider_library_setting,
    &ilap_session_option_setting,
    ILAP_LISTED("optimization", "LEVEL", "how far the graph is optimised", .default_text = "all",
                .type = ILAP_VALUE_CHOICE, .choices = "none|basic|extended|all",
                .traits = ILAP_PER_VARIANT | ILAP_SWEEPS, .engine = &ilap_onnxruntime),
    ILAP_LISTED("spinning", NULL, "let idle threads spin (default: as the build does)",
                .type = ILAP_VALUE_BOOL, .traits = ILAP_PER_VARIANT | ILAP_SWEEPS,
                .engine = &ilap_onnxruntime),
    ILAP_LISTED("flush_denormals", NULL, "treat denormal floats as zero", .type = ILAP_VALUE_BOOL,
                .default_text = "false", .traits = ILAP_PER_VARIANT | ILAP_SWEEPS,
                .engine = &ilap_onnxruntime),
    ILAP_LISTED("io_binding", NULL,
                "bind inputs and outputs once, so that a call neither allocates nor copies them",
                .type = ILAP_VALUE_BOOL, .default_text = "false",
                .traits = ILAP_PER_VARIANT | ILAP_SWEEPS, .engine = &ilap_onnxruntime),
    NULL};
const ilap_setting_group ilap_onnxruntime_settings = {"ONNX Runtime", ILAP_SECTION_ENGINES,
                                                      onnxruntime_settings_list, "onnxruntime"};
