#include <string.h>
#include <strings.h>

#include "core/base/text.h"
#include "engines/litert/tuning.h"
#include "engines/tflite/engine.h"
#include "formats/tflite.h"
#include "plan/variant.h"
#include "plan/variant_settings.h"
#include "result/result.h"

extern const ilap_engine ilap_litert;

static const ilap_library library = {
    .name = "litert",
    .file = "libLiteRt",
    .packaged = "ai_edge_litert",
    .distribution = "ai_edge_litert",
    .remedy = "Run 'pip install ai-edge-litert', or name a build with --runtime."};

static bool stays_on_cpu(const ilap_assignments *given) {
    const char *device = ilap_text_of(given, &ilap_device_setting);
    return strcasecmp(device, "auto") == 0 || strcasecmp(device, "cpu") == 0;
}

/* The C interface wants each output's buffer before the call. */
static const ilap_engine *stand_in(const ilap_model *model, const ilap_assignments *given) {
    return model->signature.sizes_outputs_late && stays_on_cpu(given) ? &ilap_tflite : NULL;
}

/* On the CPU too a trial load is needed where f16 is asked for, since only a run beside f32
 * shows whether XNNPACK uses it. */
static unsigned traits_with(const ilap_assignments *given) {
    bool may_be_half = ilap_equal(ilap_text_of(given, &ilap_dtype_setting), "f16") ||
                       ilap_lookup_key(given, &ilap_engine_option_setting, "flags") ||
                       ilap_lookup_key(given, &ilap_engine_option_setting, "cpu.flags");
    if (!stays_on_cpu(given)) return ILAP_COMPILES_ON_LOAD;
    return ILAP_STARTS_NO_THREADS | ILAP_LOADS_IN_PARALLEL |
           (may_be_half ? ILAP_COMPILES_ON_LOAD : 0);
}

/* Its library cannot be searched for them, since the compiler folds short texts into the code. */
static const char known_keys[] =
    "dispatch_library_dir compiler_plugin_dir "
    "cpu.kernel_mode cpu.num_threads cpu.flags cpu.enable_ynnpack cpu.weight_cache_file_path "
    "cpu.hint_fully_delegated_to_single_delegate cpu.ynnpack_static_shape cpu.ynnpack_fast_math "
    "cpu.ynnpack_consistent_arithmetic cpu.ynnpack_no_excess_precision "
    "gpu.precision gpu.backend gpu.priority gpu.wait_type gpu.benchmark_mode "
    "gpu.buffer_storage_type gpu.buffer_storage_tensor_patterns gpu.prefer_texture_weights "
    "gpu.enable_constant_tensors_sharing gpu.enable_infinite_float_capping "
    "gpu.allow_src_quantized_fc_conv_ops gpu.hint_waiting_for_completion gpu.kernel_batch_size "
    "gpu.serialization_dir gpu.model_cache_key gpu.serialize_program_cache "
    "gpu.serialize_external_tensors gpu.external_tensors_mode gpu.external_tensor_patterns "
    "gpu.madvise_original_shared_tensors gpu.num_steps_of_command_buffer_preparations "
    "gpu.use_metal_argument_buffers gpu.enable_metal_residency_set gpu.preferred_device_substr "
    "gpu.hint_fully_delegated_to_single_delegate gpu.num_threads_to_upload "
    "gpu.num_threads_to_compile gpu.convert_weights_on_gpu "
    "gpu.wait_for_weights_conversion_complete gpu.disable_shader_optimization "
    "gpu.cache_only_compiled_programs "
    "runtime.enable_profiling runtime.error_reporter_mode "
    "runtime.compress_quantization_zero_points runtime.disable_delegate_clustering";

static bool is_on_gpu(const ilap_variant *variant) {
    return strcasecmp(ilap_text_of(&variant->settings, &ilap_device_setting), "gpu") == 0;
}

/* A bare key is the device's, and an NPU has none. */
static bool is_known(ilap_arena *arena, const ilap_variant *variant, const char *key) {
    ilap_strings known = ilap_split(arena, known_keys, ' ');
    const char *device = stays_on_cpu(&variant->settings) ? "cpu"
                         : is_on_gpu(variant)             ? "gpu"
                                                          : "npu";
    return ilap_contains(&known, key) ||
           ilap_contains(&known, ilap_format(arena, "%s.%s", device, key));
}

/* LiteRT passes over a key that it does not know. */
static void warn_of_unknown_options(ilap_result *result, const ilap_variant *variant,
                                    const ilap_variant_result *measured) {
    (void)measured;
    ILAP_EACH (given, &variant->settings) {
        if (given->setting != &ilap_engine_option_setting) continue;
        if (ilap_starts_with(given->key, "gpu.") && !is_on_gpu(variant))
            ilap_warn(result, "unknown_option",
                      "the option '%s' has no effect without --device gpu.", given->key);
        else if (!is_known(result->arena, variant, given->key))
            ilap_warn(result, "unknown_option",
                      "the option '%s' may have no effect: LiteRT takes any key, and this is none "
                      "that it is known to read. "
                      "Check the spelling, and that it starts with cpu., gpu. or runtime. if it "
                      "has a dot.",
                      given->key);
    }
}

/* Each is a line of TOML. */
static bool check_options(ilap_arena *arena, const ilap_plan *plan, ilap_error *error) {
    (void)arena;
    ILAP_EACH (variant, &plan->variants)
        ILAP_EACH (given, &variant->settings)
            if (variant->backend.engine == &ilap_litert &&
                given->setting == &ilap_engine_option_setting &&
                (strchr(given->key, '\n') || strchr(given->text, '\n')))
                return ILAP_FAIL(error, "%s: LiteRT cannot take an option with a line break in it",
                                 given->origin);
    return true;
}

const ilap_engine ilap_litert = {.name = "litert",
                                 .formats = {&ilap_tfl3_format},
                                 .traits = ILAP_HAS_LIBRARY | ILAP_TAKES_TENSORS |
                                           ILAP_TAKES_REQUESTS | ILAP_TAKES_DEVICE |
                                           ILAP_TAKES_OPTIONS | ILAP_HAS_PROFILER,
                                 .traits_with = traits_with,
                                 .stand_in = stand_in,
                                 .check_plan = check_options,
                                 .add_warnings = warn_of_unknown_options,
                                 .tuning = &ilap_litert_tuning,
                                 .library = &library,
                                 .adapter = "litert.so"};
