#include "engines/torch/tuning.h"

#include <string.h>

#include "core/base/text.h"
#include "engines/torch/exported.h"
#include "plan/device.h"
#include "plan/variant_settings.h"

static bool has_picture(const ilap_model *model) {
    ILAP_EACH (port, &model->signature.inputs)
        if (port->rank == 4) return true;
    return false;
}

static void offer(ilap_occasion *o) {
    const ilap_strings *features = &o->machine->features;
    if (!ilap_is_on_cpu(o))
        ilap_offer_values(o, "dtype", "f16,bf16");
    else if (ilap_contains(features, "avx512_bf16") || ilap_contains(features, "bf16"))
        ilap_offer_values(o, "dtype", "bf16");
    if (has_picture(o->model)) ilap_offer_values(o, "engine_option.channels_last", "true");
    ilap_offer_values(o, "compile", "true");
}

/* Compiling takes a minute or more, so it is tried only with the usual threads. */
static bool is_pointless(const ilap_assignments *settings, const ilap_assignment *offered) {
    const ilap_assignment *threads = ilap_lookup(settings, &ilap_threads_setting);
    return ilap_equal(offered->setting->name, "compile") && threads && threads->is_offered;
}

/* What a module and its inputs are moved to, as arguments of `to`. */
static ilap_strings list_moves(ilap_recipe *r, const char *device) {
    const char *dtype = ilap_take_setting(r, "dtype");
    ilap_strings moves = {0};
    if (device) ILAP_PUSH(r->arena, &moves, device);
    if (dtype)
        ILAP_PUSH(r->arena, &moves,
                  ilap_equal(dtype, "f32")   ? "dtype=torch.float32"
                  : ilap_equal(dtype, "f16") ? "dtype=torch.float16"
                                             : "dtype=torch.bfloat16");
    if (ilap_equal(ilap_take_key(r, "engine_option", "channels_last"), "true"))
        ILAP_PUSH(r->arena, &moves, "memory_format=torch.channels_last");
    return moves;
}

static void write_recipe(ilap_recipe *r) {
    const char *typed = ilap_lowercase(r->arena, ilap_take_setting(r, "device")),
               *device = ilap_equal(typed, "auto") || ilap_equal(typed, "cpu")
                             ? NULL
                             : ilap_recipe_text(r, ilap_equal(typed, "gpu") ? "cuda" : typed);
    bool is_exported = r->model->format == &ilap_torch_exported_format;
    ilap_strings moves = list_moves(r, device);
    ilap_add_line(r, "torch.set_num_threads(%s)", ilap_take_setting(r, "threads"));
    ilap_add_line(r, "torch.set_grad_enabled(False)");
    ilap_add_line(r,
                  is_exported ? "model = torch.export.load(%s).module()"
                              : "model = torch.jit.load(%s).eval()",
                  ilap_recipe_text(r, r->path));
    if (moves.count)
        ilap_add_line(r, "model = model.to(%s)  # and its inputs likewise",
                      ilap_join(r->arena, &moves, ", "));
    if (ilap_equal(ilap_take_setting(r, "compile"), "true"))
        ilap_add_line(r, is_exported ? "model = torch.compile(model, options={\"freezing\": True})"
                                     : "model = torch.jit.optimize_for_inference(model)");
}

const ilap_tuning ilap_torch_tuning = {&ilap_device_setting, .offer = offer,
                                       .is_pointless = is_pointless, .write_recipe = write_recipe};
