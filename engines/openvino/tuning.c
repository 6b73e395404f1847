#include "engines/openvino/tuning.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "inputs/roles.h"
#include "plan/device.h"

/* Sizes that were only invented are not the user's to fix. */
static bool may_fix_shapes(const ilap_occasion *o) {
    bool has_free = false, has_free_length = false;
    ILAP_EACH (port, &o->model->signature.inputs)
        for (size_t axis = 0; axis < port->rank; axis++) {
            has_free |= port->dims[axis].size < 0;
            has_free_length |= port->dims[axis].size < 0 && (int)axis != ilap_batch_axis(port);
        }
    return has_free && !ilap_is_given(o->settings, "requests") &&
           !ilap_is_given(o->settings, "rotate") &&
           (!has_free_length || ilap_is_given(o->settings, "dim") ||
            ilap_is_given(o->settings, "shape"));
}

/* A device's description ends with its capabilities. An NPU has only f16 and fixed shapes. */
static void offer(ilap_occasion *o) {
    if (strcasestr(o->device.name, "npu")) return;
    bool has_bf16 = strstr(o->device.description, " BF16"),
         has_f16 = strstr(o->device.description, " FP16");
    ilap_offer_values(o, "dtype", has_bf16 ? has_f16 ? "bf16,f16" : "bf16" : has_f16 ? "f16" : "");
    if (may_fix_shapes(o)) ilap_offer_values(o, "static_shapes", "true");
}

static void fix_shapes(ilap_recipe *r) {
    ilap_strings entries = {0};
    ILAP_EACH (pair, &r->shapes)
        ILAP_PUSH(r->arena, &entries,
                  ilap_format(r->arena, "%s: [%s]",
                              ilap_recipe_text(r, ilap_pair_key(r->arena, *pair)),
                              ilap_pair_value(*pair)));
    ilap_add_line(r, "model.reshape({%s})", ilap_join(r->arena, &entries, ", "));
}

/* What the user typed outranks it. */
static void add_property(ilap_recipe *r, ilap_strings *pairs, const char *key, const char *value) {
    if (!ilap_pairs_find(pairs, key))
        ILAP_PUSH(r->arena, pairs, ilap_format(r->arena, "%s=%s", key, value));
}

static void write_recipe(ilap_recipe *r) {
    bool is_named = ilap_is_given(&r->left, "device");
    const char *typed = ilap_take_setting(r, "device"), *dtype = ilap_take_setting(r, "dtype"),
               *threads = ilap_take_setting(r, "threads"),
               *streams = ilap_take_setting(r, "streams"),
               *is_static = ilap_take_setting(r, "static_shapes");
    const char *device = ilap_uppercase(r->arena, is_named ? typed : "cpu");
    bool on_npu = strstr(device, "NPU");
    long count = streams ? strtol(streams, NULL, 10) : 1;
    ilap_strings config = ilap_take_pairs(r, "engine_option");
    if (ilap_equal(device, "CPU"))
        add_property(r, &config, "INFERENCE_NUM_THREADS",
                     ilap_format(r->arena, "%ld", count * strtol(threads, NULL, 10)));
    if (count > 1 && !on_npu) add_property(r, &config, "NUM_STREAMS", streams);
    if (dtype || !(on_npu || ilap_pairs_find(&config, "EXECUTION_MODE_HINT")))
        add_property(r, &config, "INFERENCE_PRECISION_HINT", dtype ? dtype : "f32");
    ilap_add_line(r, "core = openvino.Core()");
    ilap_add_line(r, "model = core.read_model(%s)", ilap_recipe_text(r, r->path));
    if (is_static ? ilap_equal(is_static, "true") : on_npu) fix_shapes(r);
    ilap_add_line(r, "config = %s", ilap_recipe_map(r, &config));
    ilap_add_line(r, "compiled = core.compile_model(model, %s, config)",
                  ilap_recipe_text(r, device));
}

const ilap_tuning ilap_openvino_tuning = {&ilap_device_setting, .offer = offer,
                                          .write_recipe = write_recipe};
