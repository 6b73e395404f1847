#include "engines/litert/tuning.h"

#include <strings.h>

#include "core/base/text.h"
#include "plan/device.h"

/* XNNPACK's: quantized operators as usual, and f32 ones in f16. */
#define FLAGS_FOR_F16 "7"

static void offer(ilap_occasion *o) {
    const ilap_strings *features = &o->machine->features;
    bool cpu_has_f16 = ilap_contains(features, "asimdhp") || ilap_contains(features, "avx512_fp16");
    if (ilap_is_on_cpu(o) ? cpu_has_f16 : strcasecmp(o->device.name, "gpu") == 0)
        ilap_offer_values(o, "dtype", "f16");
}

static void write_recipe(ilap_recipe *r) {
    const char *device = ilap_take_setting(r, "device");
    bool is_half = ilap_equal(ilap_take_setting(r, "dtype"), "f16"),
         on_gpu = strcasecmp(device, "gpu") == 0, on_npu = strcasecmp(device, "npu") == 0;
    ilap_add_line(r, "from ai_edge_litert.compiled_model import CompiledModel");
    ilap_add_line(r, "from ai_edge_litert.options import HardwareAccelerator, Options");
    ilap_add_line(r, "options = Options(%sHardwareAccelerator.CPU)",
                  on_gpu   ? "HardwareAccelerator.GPU | "
                  : on_npu ? "HardwareAccelerator.NPU | "
                           : "");
    ilap_add_line(r, "options.cpu_options.num_threads = %s", ilap_take_setting(r, "threads"));
    if (on_gpu)
        ilap_add_line(r, "options.gpu_options.enforce_f32 = %s", is_half ? "False" : "True");
    if (is_half && !on_gpu) ilap_add_line(r, "options.cpu_options.xnnpack_flags = " FLAGS_FOR_F16);
    ilap_add_line(r, "model = CompiledModel.from_file(%s, options=options)",
                  ilap_recipe_text(r, r->path));
}

const ilap_tuning ilap_litert_tuning = {&ilap_device_setting, .offer = offer,
                                        .write_recipe = write_recipe};
