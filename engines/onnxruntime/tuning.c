#include "engines/onnxruntime/tuning.h"

#include <strings.h>

#include "core/base/text.h"
#include "engines/onnxruntime/recipe.h"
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

const ilap_tuning ilap_onnxruntime_tuning = {&ilap_provider_setting, is_worth_trying, offer,
                                             is_pointless, ilap_write_onnxruntime_recipe};
