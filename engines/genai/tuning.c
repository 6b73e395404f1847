#include "engines/genai/tuning.h"

#include <strings.h>

#include "core/platform/files.h"
#include "plan/device.h"

static void write_recipe(ilap_recipe *r) {
    const char *device = ilap_take_setting(r, "device");
    ilap_add_line(r, "config = onnxruntime_genai.Config(%s)",
                  ilap_recipe_text(r, ilap_path_folder(r->arena, r->model->file.path)));
    if (strcasecmp(device, "auto") != 0) ilap_add_line(r, "config.clear_providers()");
    if (strcasecmp(device, "auto") != 0 && strcasecmp(device, "cpu") != 0 &&
        strcasecmp(device, "none") != 0)
        ilap_add_line(r, "config.append_provider(%s)", ilap_recipe_text(r, device));
    ilap_add_line(r, "options = {\"session_options\": {\"intra_op_num_threads\": %s}}",
                  ilap_take_setting(r, "threads"));
    ilap_add_line(r, "config.overlay(json.dumps({\"model\": {\"decoder\": options}}))");
    ilap_add_line(r, "model = onnxruntime_genai.Model(config)");
}

const ilap_tuning ilap_genai_tuning = {&ilap_device_setting, .write_recipe = write_recipe};
