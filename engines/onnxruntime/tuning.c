#include "engines/onnxruntime/tuning.h"

#include <strings.h>

#include "core/base/text.h"
#include "engines/onnxruntime/settings.h"
#include "plan/variant_settings.h"

/* It calls a service, and runs nothing here. */
static bool is_worth_trying(const char *provider) { return !ilap_equal(provider, "azure"); }

/* --io-binding is not offered: it would take the copies out of the timing, and not out of the
 * user's program. */
static void offer(ilap_occasion *o) {
    static const struct {
        const char *provider, *path, *values;
    } offers[] = {{"xnnpack", "spinning", "false"},
                  {"cuda", "optimization", "basic"},
                  {"cuda", "provider_option.prefer_nhwc", "1"},
                  {"tensorrt", "provider_option.trt_fp16_enable", "1"},
                  {"openvino", "optimization", "none"},
                  {"coreml", "provider_option.ModelFormat", "MLProgram"},
                  {"qnn", "provider_option.htp_performance_mode", "burst"}};
    if (ilap_is_on_cpu(o)) {
        ilap_offer_values(o, "optimization", o->is_for_throughput ? "extended" : "extended,basic");
        ilap_offer_values(o, "spinning", o->is_for_throughput ? "" : "false");
    }
    for (size_t i = 0; i < ILAP_COUNT(offers); i++)
        if (strcasecmp(o->device.name, offers[i].provider) == 0)
            ilap_offer_values(o, offers[i].path, offers[i].values);
    if (strcasecmp(o->device.name, "xnnpack") == 0) ilap_offer_threads(o);
    /* Only Arm's kernel has a feature of this very name. */
    if (ilap_is_on_cpu(o) && ilap_contains(&o->machine->features, "bf16"))
        ilap_offer_values(o, "session_option.mlas.enable_gemm_fastmath_arm64_bfloat16", "1");
}

static bool is_pointless(const ilap_assignments *settings, const ilap_assignment *offered) {
    return ilap_equal(offered->setting->name, "spinning") &&
           ilap_number_of(settings, &ilap_threads_setting, 0) == 1;
}

static const char *full_name(ilap_arena *arena, const char *provider) {
    static const char *const spellings[] = {
        "CPU", "CUDA",    "Tensorrt", "OpenVINO", "CoreML", "QNN", "VitisAI",       "WebGpu",
        "Dml", "Xnnpack", "MIGraphX", "ROCM",     "Dnnl",   "ACL", "NvTensorRTRTX", "CANN"};
    for (size_t i = 0; i < ILAP_COUNT(spellings); i++)
        if (strcasecmp(provider, spellings[i]) == 0)
            return ilap_format(arena, "%sExecutionProvider", spellings[i]);
    return provider;
}

static void add_entry(ilap_recipe *r, const char *key, const char *value) {
    ilap_add_line(r, "options.add_session_config_entry(%s, %s)", ilap_recipe_text(r, key),
                  ilap_recipe_text(r, value));
}

static void add_options(ilap_recipe *r, const char *threads) {
    const char *level = ilap_take_setting(r, "optimization"),
               *spinning = ilap_take_setting(r, "spinning");
    ilap_strings entries = ilap_take_pairs(r, ilap_session_option_setting.name);
    ilap_add_line(r, "options = onnxruntime.SessionOptions()");
    ilap_add_line(r, "options.intra_op_num_threads = %s", threads);
    if (!ilap_equal(level, "all"))
        ilap_add_line(r, "options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.%s",
                      ilap_equal(level, "none")    ? "ORT_DISABLE_ALL"
                      : ilap_equal(level, "basic") ? "ORT_ENABLE_BASIC"
                                                   : "ORT_ENABLE_EXTENDED");
    if (spinning)
        add_entry(r, "session.intra_op.allow_spinning", ilap_equal(spinning, "true") ? "1" : "0");
    if (ilap_equal(ilap_take_setting(r, "flush_denormals"), "true"))
        add_entry(r, "session.set_denormal_as_zero", "1");
    ILAP_EACH (entry, &entries)
        add_entry(r, ilap_pair_key(r->arena, *entry), ilap_pair_value(*entry));
}

static void write_recipe(ilap_recipe *r) {
    const char *threads = ilap_take_setting(r, "threads"),
               *provider = ilap_take_setting(r, ilap_provider_setting.name),
               *name = full_name(r->arena, provider ? provider : "cpu"),
               *entry = ilap_recipe_text(r, name);
    ilap_strings options = ilap_take_pairs(r, ilap_provider_option_setting.name);
    /* As the adapter does for the providers that have threads of their own. */
    const char *own_threads = ilap_starts_with(name, "Xnnpack")    ? "intra_op_num_threads"
                              : ilap_starts_with(name, "OpenVINO") ? "num_of_threads"
                                                                   : NULL;
    if (own_threads && !ilap_pairs_find(&options, own_threads) &&
        !ilap_pairs_find(&options, "load_config"))
        ILAP_PUSH(r->arena, &options, ilap_format(r->arena, "%s=%s", own_threads, threads));
    if (options.count && !ilap_starts_with(name, "CPU"))
        entry = ilap_format(r->arena, "(%s, %s)", entry, ilap_recipe_map(r, &options));
    add_options(r, threads);
    ilap_add_line(r, "providers = [%s%s]", entry,
                  ilap_starts_with(name, "Tensorrt") ? ", \"CUDAExecutionProvider\"" : "");
    ilap_add_line(r, "session = onnxruntime.InferenceSession(%s, options, providers)",
                  ilap_recipe_text(r, r->path));
}

const ilap_tuning ilap_onnxruntime_tuning = {&ilap_provider_setting, is_worth_trying, offer,
                                             is_pointless, write_recipe};
