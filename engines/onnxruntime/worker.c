#include "engines/onnxruntime/worker.h"

#include "core/base/text.h"
#include "engines/onnxruntime/load_config.h"
#include "engines/onnxruntime/names.h"
#include "engines/onnxruntime/provider_options.h"
#include "engines/onnxruntime/settings.h"
#include "engines/onnxruntime/wheels.h"
#include "plan/variant.h"

/* For adapter/dimensions.h. */
static void list_free_dimensions(ilap_arena *arena, const ilap_model *model,
                                 ilap_strings *settings) {
    ILAP_EACH (port, &model->signature.inputs)
        for (size_t axis = 0; axis < port->rank; axis++) {
            const ilap_dim *dim = &port->dims[axis];
            if (dim->size >= 0) continue;
            ILAP_PUSH(arena, settings,
                      ilap_format(arena, "free_dim=%s", dim->name ? dim->name : ""));
            ILAP_PUSH(arena, settings, ilap_format(arena, "free_dim_input=%s", port->name));
            ILAP_PUSH(arena, settings, ilap_format(arena, "free_dim_axis=%zu", axis));
        }
}

/* For adapter/external_data.h. A model that itself names a file outside its folder is left to ONNX
 * Runtime, which is right to refuse it. */
static void list_data_files(ilap_arena *arena, const ilap_model *model, ilap_strings *settings) {
    ILAP_EACH (file, &model->external_files) {
        ilap_strings parts = ilap_path_parts(arena, file->location);
        if (ilap_path_is_absolute(file->location) || ilap_contains(&parts, "..")) return;
    }
    ILAP_PUSH(arena, settings, ilap_format(arena, "model=%s", model->file.path));
    ILAP_EACH (file, &model->external_files)
        ILAP_PUSH(arena, settings, ilap_format(arena, "data_file=%s", file->location));
}

/* For adapter/replay.h and adapter/openvino.h. */
static void list_special_options(ilap_arena *arena, const ilap_assignments *given,
                                 ilap_strings *settings) {
    ilap_strings replays = ilap_replay_options(arena, given);
    ILAP_EACH (key, &replays)
        ILAP_PUSH(arena, settings, ilap_format(arena, "replay_option=%s", *key));
    if (ilap_lookup(given, &ilap_provider_option_setting) ||
        ilap_lookup(given, &ilap_provider_library_setting))
        ilap_prepare_load_config(arena, given, settings);
}

void ilap_start_onnxruntime_worker(ilap_arena *arena, const ilap_variant *variant,
                                   ilap_command *command, ilap_strings *settings) {
    const char *plugin = ilap_text_of(&variant->settings, &ilap_provider_library_setting),
               *provider = ilap_text_of(&variant->settings, &ilap_provider_setting);
    ilap_add_wheel_folders(arena, variant->backend.library.path, &command->environment);
    if (plugin) {
        ilap_add_wheel_folders(arena, plugin, &command->environment);
        ILAP_PUSH(arena, settings,
                  ilap_format(arena, "plugin_name=%s", ilap_plugin_name(arena, plugin, provider)));
    }
    list_special_options(arena, &variant->settings, settings);
    if (!variant->model) return;
    if (plugin || provider) list_free_dimensions(arena, variant->model, settings);
    list_data_files(arena, variant->model, settings);
}
