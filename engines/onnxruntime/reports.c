#include "engines/onnxruntime/reports.h"

#include <string.h>

#include "core/base/text.h"
#include "measuring/runner/placement.h"
#include "result/json.h"

/* Ends the name of an event that times a node. */
#define KERNEL_SUFFIX "_kernel_time"

/* "cuda", from "CUDAExecutionProvider". */
static const char *device_of(ilap_arena *arena, const char *provider) {
    const char *suffix = strstr(provider, "ExecutionProvider");
    return ilap_lowercase(arena, suffix ? ilap_strndup(arena, provider, (size_t)(suffix - provider))
                                        : provider);
}

/* From [{"float": [1, 128]}, ...]. */
static const char *describe_tensors(ilap_arena *arena, const json_t *tensors) {
    ilap_buffer text = {.arena = arena};
    ILAP_EACH_JSON (tensor, tensors) {
        void *only = json_object_iter(tensor);
        if (!only) continue;
        ilap_buffer_separate(&text, ", ");
        ilap_buffer_printf(&text, "%s[", json_object_iter_key(only));
        ILAP_EACH_JSON (size, json_object_iter_value(only))
            ilap_buffer_printf(&text, "%s%.0f", size_index ? "," : "", json_number_value(size));
        ilap_buffer_puts(&text, "]");
    }
    return text.data;
}

static bool read_node(ilap_arena *arena, const json_t *event, ilap_timeline_node *node) {
    const json_t *details = json_object_get(event, "args");
    const char *name = ilap_json_text_at(event, "name"),
               *provider = ilap_json_text_at(details, "provider");
    if (!name || !provider || !ilap_ends_with(name, KERNEL_SUFFIX)) return false;
    *node = (ilap_timeline_node){
        ilap_strndup(arena, name, strlen(name) - strlen(KERNEL_SUFFIX)),
        ilap_json_text_at(details, "op_name"), device_of(arena, provider),
        describe_tensors(arena, json_object_get(details, "input_type_shape")),
        describe_tensors(arena, json_object_get(details, "output_type_shape"))};
    return true;
}

static bool ends_call(const char *line) {
    return strstr(line, "\"model_run\"") && strstr(line, "\"Session\"");
}

const ilap_timeline_format ilap_onnxruntime_timeline = {
    ends_call, read_node,
    "ONNX Runtime stops at a million events, and a full disk cuts the file. Try --warmup 1 --runs "
    "3."};

/* The timeline of one call. A node in a loop has many events, and counts once. */
static void read_timeline(ilap_arena *arena, const json_t *events, ilap_variant_record *record) {
    json_t *seen = json_object();
    ILAP_EACH_JSON (event, events) {
        ilap_timeline_node node;
        if (!read_node(arena, event, &node) || json_object_get(seen, node.name)) continue;
        json_object_set_new(seen, node.name, json_true());
        ilap_place(arena, record, node.device, 1);
    }
    json_decref(seen);
}

/* ONNX Runtime can show every node on VitisAI while VitisAI runs them on the CPU. */
static void read_vitisai_report(ilap_arena *arena, const json_t *report,
                                ilap_variant_record *record) {
    static const char *const accelerators[] = {"NPU", "DPU", "VAIML"};
    ILAP_EACH_JSON (entry, json_object_get(report, "deviceStat")) {
        const char *name = ilap_json_text_at(entry, "name");
        if (!name || ilap_equal(name, "all")) continue;
        const char *device = strstr(name, "CPU") ? "cpu" : ilap_lowercase(arena, name);
        for (size_t i = 0; i < ILAP_COUNT(accelerators); i++)
            if (strcmp(name, accelerators[i]) == 0) device = "vitisai";
        ilap_place(arena, record, device, json_number_value(json_object_get(entry, "nodeNum")));
    }
}

bool ilap_read_onnxruntime_placement(ilap_arena *arena, const ilap_fact *fact,
                                     ilap_variant_record *record) {
    bool is_timeline = ilap_equal(fact->key, "onnxruntime_profile");
    if (fact->kind != ILAP_FACT_NOTE || (!is_timeline && !ilap_equal(fact->key, "vitisai_report")))
        return false;
    json_t *report = json_load_file(fact->value, JSON_DECODE_INT_AS_REAL, NULL);
    (is_timeline ? read_timeline : read_vitisai_report)(arena, report, record);
    json_decref(report);
    return true;
}
