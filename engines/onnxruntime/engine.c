#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/base/suggest.h"
#include "core/base/text.h"
#include "engines/onnxruntime/names.h"
#include "engines/onnxruntime/reports.h"
#include "engines/onnxruntime/settings.h"
#include "engines/onnxruntime/tuning.h"
#include "engines/onnxruntime/worker.h"
#include "formats/onnx.h"
#include "formats/ort.h"
#include "plan/variant.h"
#include "result/result.h"

static const ilap_library library = {.name = "onnxruntime",
                                     .file = "libonnxruntime",
                                     .packaged = "onnxruntime/capi",
                                     .remedy =
                                         "Run 'pip install onnxruntime' (wheels hold the library "
                                         "from 1.19 on), or name a build with --runtime."};

/* One other than the CPU's. */
static bool asks_for_provider(const ilap_assignments *settings) {
    const char *provider = ilap_text_of(settings, &ilap_provider_setting);
    if (!provider) return ilap_lookup(settings, &ilap_provider_library_setting) != NULL;
    return strcasecmp(provider, "cpu") != 0 && strcasecmp(provider, "CPUExecutionProvider") != 0;
}

static unsigned traits_with(const ilap_assignments *settings) {
    return asks_for_provider(settings) ? ILAP_COMPILES_ON_LOAD
                                       : ILAP_STARTS_NO_THREADS | ILAP_LOADS_IN_PARALLEL;
}

/* A build may have a provider of any name, so only a near miss of a well-known one is refused. */
static bool check_provider_name(ilap_arena *arena, const char *typed, ilap_error *error) {
    ilap_strings known = ilap_split(arena,
                                    "cpu,cuda,tensorrt,openvino,coreml,qnn,vitisai,webgpu,webnn,"
                                    "xnnpack,migraphx,rocm,dnnl,snpe,azure,cann,directml",
                                    ',');
    const char *name = ilap_lowercase(arena, typed), *nearest = ilap_suggest(name, &known);
    if (!nearest || ilap_equal(nearest, name) ||
        labs((long)strlen(name) - (long)strlen(nearest)) > 2)
        return true;
    ilap_error_set(error, "--provider: there is no provider named '%s'", typed);
    return ILAP_HINT(
        error, "Did you mean '%s'? If not, give its full name, which ends in ExecutionProvider.",
        nearest);
}

/* Beside another engine that takes --device, it would stay on the CPU in silence. */
static bool check_device(const ilap_plan *plan, const ilap_variant *variant, ilap_error *error) {
    const ilap_assignment *device = ilap_lookup(&plan->settings, &ilap_device_setting);
    if (variant->backend.engine != &ilap_onnxruntime || !variant->sweeps_engines || !device ||
        ilap_lookup(&variant->settings, &ilap_provider_setting) ||
        asks_for_provider(&variant->settings))
        return true;
    ILAP_EACH (name, &device->sweep) {
        if (strcasecmp(*name, "auto") == 0 || strcasecmp(*name, "cpu") == 0) continue;
        ilap_error_set(error, "%s %s: onnxruntime chooses its device by --provider", device->origin,
                       *name);
        return ILAP_HINT(error,
                         "Add one, such as --provider cuda, or --provider cpu to leave it there.");
    }
    return true;
}

/* Options for a provider that was never named would give a CPU's figures under its settings. */
static bool check_providers(ilap_arena *arena, const ilap_plan *plan, ilap_error *error) {
    bool any_provider = false;
    ILAP_EACH (variant, &plan->variants) any_provider |= asks_for_provider(&variant->settings);
    ILAP_EACH (variant, &plan->variants) {
        const ilap_assignment *option =
            ilap_lookup(&variant->settings, &ilap_provider_option_setting);
        const char *provider = ilap_text_of(&variant->settings, &ilap_provider_setting),
                   *plugin = ilap_text_of(&variant->settings, &ilap_provider_library_setting);
        if (!check_device(plan, variant, error)) return false;
        if (plugin && !ilap_is_file(plugin))
            return ILAP_FAIL(error, "--provider-library %s does not exist", plugin);
        if (provider && !plugin && !check_provider_name(arena, provider, error)) return false;
        if (option && !provider && !plugin &&
            (!any_provider || option->source == ILAP_FROM_VARIANT))
            return ILAP_FAIL(error, "%s needs a --provider to go to", option->origin);
    }
    return true;
}

/* True too if that cannot be told. */
static bool library_mentions(const char *path, const char *text) {
    ilap_bytes file;
    ilap_error ignored;
    if (!ilap_map_file(path, &file, &ignored)) return true;
    bool found = memmem(file.data, file.size, text, strlen(text) + 1) != NULL;
    ilap_unmap_file(&file);
    return found;
}

/* These providers only queue a node's work, and the profiler times the host. */
static void warn_of_launch_times(ilap_result *result, const ilap_variant_result *measured) {
    ilap_strings queueing =
        ilap_split(result->arena, "cuda tensorrt nvtensorrtrtx rocm migraphx webgpu dml", ' ');
    ILAP_EACH (placed, &measured->placement)
        if (ilap_equal(result->experiment, "profile") && ilap_contains(&queueing, placed->device))
            ilap_warn(result, "launch_times",
                      "on %s, ONNX Runtime times only the launch of each node of %s, so the shares "
                      "do not show where the GPU's time goes. A GPU's own profiler does: see "
                      "--capture and --launcher.",
                      placed->device, measured->name);
}

static void warn_of_idle_options(ilap_result *result, const ilap_variant *variant) {
    ILAP_EACH (given, &variant->settings)
        if (given->setting == &ilap_provider_option_setting &&
            !asks_for_provider(&variant->settings))
            ilap_warn(result, "unused_setting",
                      "%s runs on the CPU, which takes no provider option such as '%s'.",
                      variant->name, given->key);
}

/* A plugin reads the keys that it knows, and never sees the others. */
static void warn_of_unknown_plugin_options(ilap_result *result, const ilap_variant *variant) {
    const char *plugin = ilap_text_of(&variant->settings, &ilap_provider_library_setting),
               *provider = ilap_text_of(&variant->settings, &ilap_provider_setting);
    ilap_arena arena = {0};
    bool is_used = plugin && ilap_is_plugins_provider(&arena, plugin, provider);
    ilap_arena_free(&arena);
    ILAP_EACH (given, &variant->settings)
        if (is_used && given->setting == &ilap_provider_option_setting &&
            !library_mentions(plugin, given->key))
            ilap_warn(result, "unknown_option",
                      "the provider option '%s' may have no effect: a plugin takes any key, and "
                      "its library does not mention this one. Check the spelling.",
                      given->key);
}

/* ONNX Runtime takes any key in silence. Those under "ep." may be read by a provider's library. */
static void warn_of_unknown_options(ilap_result *result, const ilap_variant *variant,
                                    const ilap_variant_result *measured) {
    warn_of_launch_times(result, measured);
    warn_of_idle_options(result, variant);
    warn_of_unknown_plugin_options(result, variant);
    ILAP_EACH (given, &variant->settings)
        if (given->setting == &ilap_session_option_setting &&
            !ilap_starts_with(given->key, "ep.") &&
            !library_mentions(variant->backend.library.path, given->key))
            ilap_warn(result, "unknown_option",
                      "the session option '%s' may have no effect: ONNX Runtime takes any key, and "
                      "its library does not mention this one. Check the spelling.",
                      given->key);
}

const ilap_engine ilap_onnxruntime = {
    .name = "onnxruntime",
    .formats = {&ilap_onnx_format, &ilap_ort_format},
    .settings = &ilap_onnxruntime_settings,
    .own_flags =
        "ONNX Runtime computes in the file's own types, and takes --provider and --session-option.",
    .traits = ILAP_HAS_LIBRARY | ILAP_TAKES_TENSORS | ILAP_TAKES_REQUESTS | ILAP_HAS_PROFILER,
    .traits_with = traits_with,
    .check_plan = check_providers,
    .tuning = &ilap_onnxruntime_tuning,
    .library = &library,
    .adapter = "onnxruntime.so",
    .probe_setting = &ilap_provider_setting,
    .start_worker = ilap_start_onnxruntime_worker,
    .read_placement = ilap_read_onnxruntime_placement,
    .timeline_format = &ilap_onnxruntime_timeline,
    .add_warnings = warn_of_unknown_options};
