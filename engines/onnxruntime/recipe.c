#include "engines/onnxruntime/recipe.h"

#include <string.h>

#include "core/base/text.h"
#include "engines/onnxruntime/names.h"
#include "engines/onnxruntime/provider_options.h"
#include "engines/onnxruntime/settings.h"

#define OPENVINO_THREADS "INFERENCE_NUM_THREADS"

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

/* The size of one axis of an input, as it was measured; or NULL. */
static const char *measured_size(ilap_recipe *r, const ilap_port *port, size_t axis) {
    const char *shape = ilap_pairs_find(&r->shapes, port->name);
    ilap_strings sizes = shape ? ilap_split(r->arena, shape, ',') : (ilap_strings){0};
    return axis < sizes.count ? ilap_trim(r->arena, sizes.items[axis]) : NULL;
}

/* A name that stands for two sizes is left free. */
static void fix_dimensions(ilap_recipe *r) {
    ilap_strings names = {0}, sizes = {0};
    ILAP_EACH (port, &r->model->signature.inputs)
        for (size_t axis = 0; axis < port->rank; axis++) {
            const char *name = port->dims[axis].name, *size = measured_size(r, port, axis);
            size_t i = 0;
            while (i < names.count && !ilap_equal(names.items[i], name)) i++;
            if (i < names.count && !ilap_equal(sizes.items[i], size)) sizes.items[i] = NULL;
            if (i < names.count || !name) continue;
            ILAP_PUSH(r->arena, &names, name);
            ILAP_PUSH(r->arena, &sizes, size);
        }
    for (size_t i = 0; i < names.count; i++)
        if (sizes.items[i])
            ilap_add_line(r, "options.add_free_dimension_override_by_name(%s, %s)",
                          ilap_recipe_text(r, names.items[i]), sizes.items[i]);
}

/* Takes it out of the pairs. NULL if it is not there. */
static const char *take_option(ilap_recipe *r, ilap_strings *options, const char *key) {
    const char *value = ilap_pairs_find(options, key);
    ilap_strings others = {0};
    ILAP_EACH (pair, options)
        if (!ilap_equal(ilap_pair_key(r->arena, *pair), key)) ILAP_PUSH(r->arena, &others, *pair);
    *options = others;
    return value;
}

static void find_devices(ilap_recipe *r, const char *name) {
    ilap_add_line(r, "devices = [d for d in onnxruntime.get_ep_devices() if d.ep_name == %s]",
                  ilap_recipe_text(r, name));
}

static void prefer_accelerator(ilap_recipe *r) {
    ilap_add_line(r, "devices = [min(devices, key=lambda d: d.device.type.name == \"CPU\")]");
}

/* Its lines set `name` to what the plugin looks for in load_config. True for AUTO. */
static bool choose_openvino_devices(ilap_recipe *r, const char *typed) {
    const char *wanted = ilap_uppercase(r->arena, typed ? typed : "");
    bool is_auto = ilap_starts_with(wanted, "AUTO");
    if (is_auto) wanted = strchr(wanted, ':') ? strchr(wanted, ':') + 1 : "";
    find_devices(r, is_auto ? "OpenVINOExecutionProvider.AUTO" : "OpenVINOExecutionProvider");
    if (*wanted)
        ilap_add_line(r,
                      "devices = [next(d for d in devices if d.ep_metadata[\"ov_device\"]."
                      "startswith(n)) for n in %s.split(\",\")]",
                      ilap_recipe_text(r, wanted));
    else if (!is_auto)
        prefer_accelerator(r);
    ilap_add_line(r, "name = %s", is_auto ? "\"AUTO\"" : "devices[0].ep_metadata[\"ov_device\"]");
    return is_auto;
}

static void add_openvino_plugin(ilap_recipe *r, ilap_strings *options) {
    bool is_auto = choose_openvino_devices(r, take_option(r, options, "device_type"));
    const char *config = take_option(r, options, "load_config"),
               *threads = ilap_recipe_text(r, take_option(r, options, "num_of_threads"));
    ilap_strings properties = {0}, others = {0};
    ILAP_EACH (option, options) {
        const char *property = ilap_openvino_property(r->arena, *option);
        if (property)
            ILAP_PUSH(r->arena, &properties, property);
        else
            ILAP_PUSH(r->arena, &others, *option);
    }
    *options = others;
    ilap_add_line(r, "import json");
    ilap_add_line(r, "config = %s", ilap_recipe_map(r, &properties));
    ilap_add_line(r, "if any(d.ep_metadata[\"ov_device\"] == \"CPU\" for d in devices):");
    if (is_auto)
        ilap_add_line(r, "    config[\"DEVICE_PROPERTIES\"] = {\"CPU\": {\"%s\": %s}}",
                      OPENVINO_THREADS, threads);
    else
        ilap_add_line(r, "    config[\"%s\"] = %s", OPENVINO_THREADS, threads);
    if (config && *config) {
        ilap_add_line(
            r, strchr(config, '{') ? "given = json.loads(%s)" : "given = json.load(open(%s))",
            ilap_recipe_text(r, config));
        ilap_add_line(r, "config |= given.get(name.split(\".\")[0], {}) | given.get(name, {})");
    }
    ilap_add_line(r,
                  "options.add_provider_for_devices(devices, %s{\"load_config\": "
                  "json.dumps({name: config})})",
                  options->count ? ilap_format(r->arena, "%s | ", ilap_recipe_map(r, options))
                                 : "");
}

static void add_plugin(ilap_recipe *r, const char *library, const char *registered,
                       const char *name, ilap_strings *options) {
    const char *number = ilap_pairs_find(options, "device_id");
    bool is_known = ilap_ends_with(name, "ExecutionProvider");
    if (!is_known) ilap_add_line(r, "earlier = len(onnxruntime.get_ep_devices())");
    ilap_add_line(r, "onnxruntime.register_execution_provider_library(%s, %s)",
                  ilap_recipe_text(r, registered),
                  ilap_recipe_text(r, ilap_path_absolute(r->arena, library)));
    if (ilap_starts_with(name, "OpenVINO")) {
        add_openvino_plugin(r, options);
        return;
    }
    if (is_known)
        find_devices(r, name);
    else
        ilap_add_line(r, "devices = onnxruntime.get_ep_devices()[earlier:]");
    if (number)
        ilap_add_line(r,
                      "devices = [d for d in devices if d.ep_options.get(\"device_id\", %s) == %s]",
                      ilap_recipe_text(r, number), ilap_recipe_text(r, number));
    prefer_accelerator(r);
    ilap_add_line(r, "options.add_provider_for_devices(devices, %s)", ilap_recipe_map(r, options));
}

static const char *list_built_in(ilap_recipe *r, const char *name, const ilap_strings *options) {
    const char *entry = ilap_recipe_text(r, name), *number = ilap_pairs_find(options, "device_id");
    if (options->count && !ilap_starts_with(name, "CPU"))
        entry = ilap_format(r->arena, "(%s, %s)", entry, ilap_recipe_map(r, options));
    if (!ilap_starts_with(name, "Tensorrt")) return entry;
    return number ? ilap_format(r->arena, "%s, (\"CUDAExecutionProvider\", {\"device_id\": %s})",
                                entry, ilap_recipe_text(r, number))
                  : ilap_format(r->arena, "%s, \"CUDAExecutionProvider\"", entry);
}

/* For the providers that have threads of their own. */
static void share_threads(ilap_recipe *r, const char *name, const char *threads,
                          ilap_strings *options) {
    const char *key = ilap_starts_with(name, "Xnnpack")    ? "intra_op_num_threads"
                      : ilap_starts_with(name, "OpenVINO") ? "num_of_threads"
                                                           : NULL;
    if (key && !ilap_pairs_find(options, key))
        ILAP_PUSH(r->arena, options, ilap_format(r->arena, "%s=%s", key, threads));
    if (ilap_starts_with(name, "Dnnl"))
        ilap_add_line(r, "# Start the program with OMP_NUM_THREADS=%s.", threads);
}

static bool replays(const ilap_recipe *r, const char *name) {
    return !ilap_starts_with(name, "CPU") && !ilap_starts_with(name, "NvTensorRTRTX") &&
           ilap_replay_options(r->arena, &r->left).count;
}

void ilap_write_onnxruntime_recipe(ilap_recipe *r) {
    const char *threads = ilap_take_setting(r, "threads"),
               *provider = ilap_take_setting(r, ilap_provider_setting.name),
               *library = ilap_take_setting(r, ilap_provider_library_setting.name),
               *registered = library ? ilap_plugin_name(r->arena, library, provider) : NULL,
               *name = provider  ? ilap_full_provider_name(r->arena, provider)
                       : library ? registered
                                 : "CPUExecutionProvider",
               *path = ilap_recipe_text(r, r->path);
    bool needs_binding = replays(r, name);
    ilap_strings options = ilap_take_pairs(r, ilap_provider_option_setting.name);
    share_threads(r, name, threads, &options);
    add_options(r, threads);
    if (ilap_starts_with(name, "QNN")) fix_dimensions(r);
    if (library && ilap_is_plugins_provider(r->arena, library, provider)) {
        add_plugin(r, library, registered, name, &options);
        ilap_add_line(r, "session = onnxruntime.InferenceSession(%s, options)", path);
    } else {
        ilap_add_line(r, "providers = [%s]", list_built_in(r, name, &options));
        ilap_add_line(r, "session = onnxruntime.InferenceSession(%s, options, providers)", path);
    }
    if (needs_binding)
        ilap_add_line(r, "# It replays a graph: bind tensors on the device once with "
                         "session.io_binding(), and update them in place.");
}
