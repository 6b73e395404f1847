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
    /* A backend that fails leaves no trace in the list of devices. */
    char cause[512];
    if (find_broken_plugin(cause, sizeof cause))
        list_add(reason, sizeof reason, "; ", cause);
    else if (*findings.backend_error)
        list_add(reason, sizeof reason, "; ", findings.backend_error);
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

/* Where a backend cannot split a tensor by rows, older builds split by layers in silence. */
static void check_row_split(const char *name) {
    ggml_backend_dev_t device = ggml_backend_dev_by_name(name);
    if (!setting_is("split_mode", "row") || !device ||
        ggml_backend_reg_get_proc_address(ggml_backend_dev_backend_reg(device),
                                          "ggml_backend_split_buffer_type"))
        return;
    host->effective("split_mode", "layer");
    host->warn("unused_setting",
               "-sm row had no effect: this GPU's backend splits only by layers.");
}

static void check_shares(void) {
    long shares = *setting("tensor_split") != '\0';
    for (const char *at = setting("tensor_split"); *at; at++) shares += strchr("/;", *at) && at[1];
    /* Under -sm tensor the log counts all the GPUs as one. */
    if (!findings.gpus_offered || shares <= findings.gpus_offered ||
        setting_is("split_mode", "tensor"))
        return;
    char message[128];
    snprintf(message, sizeof message,
             "-ts has %ld shares, and llama.cpp reads only the first %ld: one for each GPU that it "
             "uses.",
             shares, findings.gpus_offered);
    host->warn("unused_setting", message);
}

/* A model that is all on GPUs has one part for each, and one for the CPU's look-up of the tokens.
 * An operator that a GPU lacks adds two parts for each layer. */
static void check_graph_parts(long layers) {
    if (findings.graph_parts <= layers + findings.gpus_offered) return;
    char message[320];
    snprintf(message, sizeof message,
             "every layer is on the GPU, but the work changes device %ld times in a decode, so the "
             "CPU runs operators that the GPU lacks. Forced flash attention and a quantized cache "
             "are common causes; 'inferlap profile' shows which.",
             findings.graph_parts - 1);
    host->warn("cpu_operators", message);
}

static void report_gpu_work(const char *first_gpu, long gpu_layers, long cpu_layers) {
    bool has_moved = (*setting("override_tensor") && !setting_is("override_tensor", "none")) ||
                     setting_number("n_cpu_moe");
    report_gpu(first_gpu);
    /* A decode sends the tokens' embeddings to the GPU, and fetches the logits. */
    host->note("copies", "both");
    check_row_split(first_gpu);
    check_shares();
    if (!has_moved && !cpu_layers && !setting_is("no_kv_offload", "true"))
        check_graph_parts(gpu_layers);
    if (!has_moved) return;
    char message[640], weights[512];
    list_weights(weights, sizeof weights);
    snprintf(message, sizeof message,
             "a layer counts as on its device even where its tensors were moved; the weights "
             "are in %s.",
             weights);
    host->warn("moved_tensors", message);
}

void report_placement(const device_choice *choice, const struct llama_model *model) {
    char used[1024] = "";
    char gpus[512] = "";
    if (choice->is_automatic) list_gpus(gpus, sizeof gpus);
    for (const ggml_backend_dev_t *device = choice->devices; *device; device++)
        list_add(used, sizeof used, "/", ggml_backend_dev_name(*device));
    long gpu_layers = 0, cpu_layers = 0;
    const char *first_gpu = NULL;
    for (const layer_count *entry = findings.devices;
         entry < findings.devices + MOST_DEVICES && entry->layers; entry++) {
        bool on_cpu = strcmp(entry->device, "CPU") == 0;
        /* Under -sm tensor, one made-up device stands for all the GPUs. */
        const char *name = strncmp(entry->device, "Meta(", 5) != 0 ? entry->device
                           : *used                                 ? used
                                                                   : gpus;
        host->placement(on_cpu ? "cpu" : name, entry->layers);
        *(on_cpu ? &cpu_layers : &gpu_layers) += (long)entry->layers;
        if (!on_cpu && !first_gpu) first_gpu = name;
    }
    if (first_gpu) report_gpu_work(first_gpu, gpu_layers, cpu_layers);
    bool has_gpu = *gpus || *used;
    if (!findings.devices[0].layers && !has_gpu)
        host->placement("cpu", (uint64_t)llama_model_n_layer(model) + 1);
    if (has_gpu && !gpu_layers && setting_number("n_gpu_layers") != 0)
        host->asked_for(*used ? used : "gpu");
    if (has_gpu && setting_number("n_gpu_layers") == 0 && !setting_is("no_op_offload", "true"))
        host->warn("op_offload", "no layer is on the GPU, but -dev lets llama.cpp send large "
                                 "batches there. Add -nopo 1 for the CPU alone.");
    host->effective("device", *used ? used : *gpus ? "auto" : "none");
    report_number("n_gpu_layers", gpu_layers);
    host->note("placement_unit", "layers");
    char weights[512];
    list_weights(weights, sizeof weights);
    if (*weights) host->note("weights", weights);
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
