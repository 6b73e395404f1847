#include "devices.h"

#include <stdio.h>
#include <string.h>

#define FALLBACK_HINT                                                                              \
    "Name a build for your GPU with --runtime, or measure on the CPU with --allow-fallback."

static void list_gpus(char *list, size_t capacity) {
    for (size_t i = 0; i < ggml_backend_dev_count(); i++)
        if (is_gpu(ggml_backend_dev_get(i)))
            list_add(list, capacity, ", ", ggml_backend_dev_name(ggml_backend_dev_get(i)));
}

static bool fall_back(device_choice *choice, const char *asked, const char *gpus) {
    char reason[1024];
    if (*gpus)
        snprintf(reason, sizeof reason, "this llama.cpp has no GPU named %.100s (it has: %s)",
                 asked, gpus);
    else
        snprintf(reason, sizeof reason, "%s asks for a GPU, and this llama.cpp finds none",
                 setting_is("device", "auto") ? "-ngl" : "-dev");
    if (!setting_is("allow_fallback", "true")) return fail(FALLBACK_HINT, "%s", reason);
    host->asked_for(asked);
    host->note("fallback_reason", reason);
    *choice = (device_choice){0};
    return true;
}

bool choose_devices(device_choice *choice) {
    char gpus[512] = "", names[1024];
    bool wants_layers = setting_number("n_gpu_layers") != 0;
    list_gpus(gpus, sizeof gpus);
    *choice = (device_choice){0};
    if (setting_is("device", "auto")) {
        /* With no layers on it, a GPU would still be given large batches; an empty list stops that.
         */
        choice->is_automatic = wants_layers;
        return *gpus || !wants_layers || !was_given("n_gpu_layers") ||
               fall_back(choice, "gpu", gpus);
    }
    snprintf(names, sizeof names, "%s", setting("device"));
    size_t count = 0;
    for (char *rest, *name = strtok_r(names, "/", &rest); name && count < MOST_DEVICES;
         name = strtok_r(NULL, "/", &rest)) {
        ggml_backend_dev_t device = ggml_backend_dev_by_name(name);
        if (strcmp(name, "none") == 0 || device == cpu_device()) continue;
        if (!device || !is_gpu(device)) return fall_back(choice, name, gpus);
        choice->devices[count++] = device;
    }
    return true;
}

void report_placement(const device_choice *choice, const struct llama_model *model) {
    char used[1024] = "";
    char gpus[512] = "";
    if (choice->is_automatic) list_gpus(gpus, sizeof gpus);
    for (const ggml_backend_dev_t *device = choice->devices; *device; device++)
        list_add(used, sizeof used, "/", ggml_backend_dev_name(*device));
    long gpu_layers = 0;
    for (const layer_count *entry = findings.devices;
         entry < findings.devices + MOST_DEVICES && entry->layers; entry++) {
        bool on_cpu = strcmp(entry->device, "CPU") == 0;
        /* Under -sm tensor, one made-up device stands for all the GPUs. */
        const char *name = strncmp(entry->device, "Meta(", 5) != 0 ? entry->device
                           : *used                                 ? used
                                                                   : gpus;
        host->placement(on_cpu ? "cpu" : name, entry->layers);
        if (on_cpu) continue;
        if (!gpu_layers) report_gpu(name);
        gpu_layers += (long)entry->layers;
    }
    bool has_gpu = *gpus || *used;
    if (!findings.devices[0].layers && !has_gpu)
        host->placement("cpu", (uint64_t)llama_model_n_layer(model) + 1);
    if (has_gpu && !gpu_layers && setting_number("n_gpu_layers") != 0)
        host->asked_for(*used ? used : "gpu");
    if (has_gpu && setting_number("n_gpu_layers") == 0 && !setting_is("no_op_offload", "true"))
        host->warn("op_offload", "no layer is on the GPU, but -dev lets llama.cpp send large "
                                 "batches there. Add -nopo 1 for the CPU alone.");
    if (gpu_layers && (*setting("override_tensor") || setting_number("n_cpu_moe"))) {
        char message[640];
        snprintf(message, sizeof message,
                 "a layer counts as on its device even where its tensors were moved; the weights "
                 "are in %s.",
                 findings.weights);
        host->warn("moved_tensors", message);
    }
    host->effective("device", *used ? used : *gpus ? "auto" : "none");
    report_number("n_gpu_layers", gpu_layers);
    host->note("placement_unit", "layers");
    if (*findings.weights) host->note("weights", findings.weights);
}

ggml_backend_buffer_type_t find_buffer_type(const char *name) {
    char known[512] = "";
    for (size_t i = 0; i < ggml_backend_dev_count(); i++) {
        ggml_backend_dev_t device = ggml_backend_dev_get(i);
        ggml_backend_buffer_type_t type = ggml_backend_dev_buffer_type(device);
        if (!type || ggml_backend_dev_type(device) == GGML_BACKEND_DEVICE_TYPE_ACCEL) continue;
        if (strcmp(ggml_backend_buft_name(type), name) == 0) return type;
        list_add(known, sizeof known, ", ", ggml_backend_buft_name(type));
    }
    fail(NULL, "-ot: this llama.cpp has no buffer type named '%s' (it has: %s)", name, known);
    return NULL;
}
