#include "compile.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define PRECISION "INFERENCE_PRECISION_HINT"
#define THREADS "INFERENCE_NUM_THREADS"

/* The one function that every version has takes its properties as arguments, so their number is
 * fixed. */
enum { MOST_PROPERTIES = 24, MOST_TYPED = MOST_PROPERTIES - 4 };
#define PAIR(list, i) (list)[i].key, (list)[i].value
#define SIX_PAIRS(list, i)                                                                         \
    PAIR(list, i), PAIR(list, (i) + 1), PAIR(list, (i) + 2), PAIR(list, (i) + 3),                  \
        PAIR(list, (i) + 4), PAIR(list, (i) + 5)

typedef struct {
    engine_option items[MOST_PROPERTIES];
    size_t count;
} properties;

static engine_option *find_property(properties *list, const char *key) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].key, key) == 0) return &list->items[i];
    return NULL;
}

/* What the user typed outranks it. */
static void add_property(properties *list, const char *key, const char *value) {
    if (find_property(list, key)) return;
    snprintf(list->items[list->count].key, sizeof list->items->key, "%s", key);
    list->items[list->count++].value = value;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static device_name uppercase(device_name name) {
    for (char *at = name.text; *at; at++) *at = (char)toupper((unsigned char)*at);
    return name;
}

static bool compile_with(const ov_model_t *model, const char *device, const properties *list,
                         ov_compiled_model_t **compiled) {
    char failure[192];
    snprintf(failure, sizeof failure, "OpenVINO cannot compile the model for %s", device);
    return vino_check(
        vino.ov_core_compile_model(vino.core, model, device, 2 * list->count, compiled,
                                   SIX_PAIRS(list->items, 0), SIX_PAIRS(list->items, 6),
                                   SIX_PAIRS(list->items, 12), SIX_PAIRS(list->items, 18)),
        failure);
}

/* A trial load starts from an empty cache, so that its time is a cold one. */
static void choose_cache(const char *device, properties *list, char folder[PATH_MAX]) {
    engine_option *typed = find_property(list, "CACHE_DIR");
    if (typed ? !*typed->value : starts_with(device, "CPU")) return;
    host->note("compile_cache", typed ? typed->value : "private");
    if (typed && host->mode() != ILAP_MODE_TRIAL) return;
    snprintf(folder, PATH_MAX, "%s/cache", setting("scratch"));
    mkdir(folder, 0700);
    if (typed) typed->value = folder;
    add_property(list, "CACHE_DIR", folder);
}

/* Left alone, OpenVINO computes an f32 model in bf16 or f16 wherever the device can. An NPU has
 * only f16. */
static void choose_precision(const char *device, properties *list) {
    bool is_asked = *setting("dtype"),
         is_typed = find_property(list, PRECISION) || find_property(list, "EXECUTION_MODE_HINT");
    if (is_asked) add_property(list, PRECISION, setting("dtype"));
    if (is_asked || is_typed || strstr(device, "NPU")) return;
    add_property(list, PRECISION, "f32");
    vino_text own = strchr(device, ':') ? (vino_text){""} : vino_device_property(device, PRECISION);
    if (strcmp(own.text, "bf16") != 0 && strcmp(own.text, "f16") != 0) return;
    char remark[sizeof own.text * 2 + 96];
    snprintf(remark, sizeof remark,
             "OpenVINO is held to f32, and left to itself would use %s here (--dtype %s)", own.text,
             own.text);
    host->note("remark", remark);
}

static bool fix_shapes(const ov_model_t *model, const char **names, size_t count) {
    ov_partial_shape_t *shapes = allocate(count, sizeof *shapes);
    vino_dimension *sizes = allocate(count * ILAP_MAX_RANK, sizeof *sizes);
    size_t known = 0;
    const char **known_names = (const char **)allocate(count, sizeof *names);
    for (size_t i = 0; i < count; i++) {
        const ilap_tensor *input = host->input(i);
        if (!names[i] || !input->rank) continue;
        shapes[known] = (ov_partial_shape_t){{input->rank, input->rank}, sizes + i * ILAP_MAX_RANK};
        for (size_t axis = 0; axis < input->rank; axis++)
            shapes[known].dims[axis] = (vino_dimension){input->shape[axis], input->shape[axis]};
        known_names[known++] = names[i];
    }
    bool is_fixed = !known || vino_check(vino.ov_model_reshape(model, known_names, shapes, known),
                                         "OpenVINO cannot give the model the inputs' shapes");
    free((void *)known_names);
    free(sizes);
    free(shapes);
    return is_fixed;
}

static bool compile_for(const ov_model_t *model, const char *device,
                        ov_compiled_model_t **compiled) {
    properties list = {0};
    char cache[PATH_MAX];
    while (list.count <= MOST_TYPED && read_engine_option(list.count, &list.items[list.count]))
        list.count++;
    if (list.count > MOST_TYPED)
        return fail(NULL, "OpenVINO can be given at most %d options", MOST_TYPED);
    /* OpenVINO queues requests for its own streams, and divides the threads among those. */
    long streams = setting_number("streams") > 1 ? setting_number("streams") : 1;
    char threads[24];
    snprintf(threads, sizeof threads, "%ld", streams * setting_number("threads"));
    if (streams > 1 && !strstr(device, "NPU"))
        add_property(&list, "NUM_STREAMS", setting("streams"));
    /* Set on the device, it also reaches a CPU that is one of several. */
    if (strstr(device, "CPU") &&
        !vino_check(vino.ov_core_set_property(vino.core, "CPU", THREADS, threads),
                    "OpenVINO refused the threads"))
        return false;
    if (host->mode() == ILAP_MODE_PROFILE) add_property(&list, "PERF_COUNT", "YES");
    choose_precision(device, &list);
    choose_cache(device, &list, cache);
    return compile_with(model, device, &list, compiled);
}

/* AUTO starts on the CPU while another device compiles, moves when that fails, and hides its
 * settings. So it only chooses the device, which is then used directly. */
static bool resolve_auto(const ov_model_t *model, device_name *device) {
    properties list = {0};
    ov_compiled_model_t *compiled = NULL;
    add_property(&list, "ENABLE_STARTUP_FALLBACK", "NO");
    if (!compile_with(model, device->text, &list, &compiled)) return false;
    *device = uppercase(vino_device_of(compiled));
    vino.ov_compiled_model_free(compiled);
    return true;
}

/* The first of "AUTO:GPU,CPU", without its number: OpenVINO calls the same device GPU and GPU.0. */
static device_name kind_of(const char *device) {
    const char *colon = strchr(device, ':');
    device_name kind = lowercase_name(colon ? colon + 1 : device);
    kind.text[strcspn(kind.text, ",.(")] = '\0';
    return kind;
}

bool vino_compile(const ov_model_t *model, const char **names, size_t count,
                  ov_compiled_model_t **compiled) {
    device_name device = uppercase(asked_device(was_given("device") ? "auto" : "cpu"));
    bool is_static = *setting("static_shapes") ? setting_is("static_shapes", "true")
                                               : strstr(device.text, "NPU") != NULL;
    if (strcmp(device.text, "AUTO") != 0 && strcmp(device.text, "CPU") != 0)
        host->asked_for(kind_of(device.text).text);
    if (is_static && !fix_shapes(model, names, count)) return false;
    host->effective("static_shapes", is_static ? "true" : "false");
    bool is_compiled = (!starts_with(device.text, "AUTO") || resolve_auto(model, &device)) &&
                       compile_for(model, device.text, compiled);
    if (!is_compiled && strcmp(device.text, "CPU") != 0 && setting_is("allow_fallback", "true")) {
        host->note("fallback_reason", vino.last_failure);
        device = uppercase(lowercase_name("cpu"));
        is_compiled = compile_for(model, device.text, compiled);
    }
    if (is_compiled) host->effective("device", lowercase_name(device.text).text);
    return is_compiled;
}

device_name vino_device_of(const ov_compiled_model_t *compiled) {
    device_name name = lowercase_name(vino_model_property(compiled, "EXECUTION_DEVICES").text);
    for (char *at = name.text; (at = strchr(at, ' '));) *at = '+';
    return name;
}

void vino_describe(const ov_compiled_model_t *compiled) {
    device_name devices = vino_device_of(compiled);
    char *rest;
    bool uses_cpu = strstr(devices.text, "cpu");
    for (const char *device = strtok_r(devices.text, "+", &rest); device;
         device = strtok_r(NULL, "+", &rest)) {
        host->placement(kind_of(device).text, ILAP_ALL_NODES);
        if (strcmp(device, "cpu") != 0)
            host->note("hardware", vino_device_property(uppercase(lowercase_name(device)).text,
                                                        "FULL_DEVICE_NAME")
                                       .text);
    }
    vino_text threads = vino_model_property(compiled, THREADS);
    /* The streams share the threads, and a call runs on one stream. */
    long all = strtol(threads.text, NULL, 10),
         streams = strtol(vino_model_property(compiled, "NUM_STREAMS").text, NULL, 10);
    if (!uses_cpu)
        host->effective("threads", "");
    else if (all > 0)
        report_number("threads", streams > 1 ? (all + streams - 1) / streams : all);
    vino_text precision = vino_model_property(compiled, PRECISION);
    host->effective("dtype", strpbrk(precision.text, "0123456789") ? precision.text : "");
    if (*setting("dtype") && !setting_is("dtype", precision.text))
        host->note("dtype_reason",
                   "OpenVINO takes the type as a hint, and passes over one that the device lacks");
    static const char *const noted[][2] = {{"NUM_STREAMS", "streams"},
                                           {"ENABLE_CPU_PINNING", "pins_threads"},
                                           {"PERFORMANCE_HINT", "performance_hint"}};
    for (size_t i = 0; i < COUNT(noted); i++) {
        vino_text value = vino_model_property(compiled, noted[i][0]);
        if (*value.text) host->note(noted[i][1], value.text);
    }
}

bool vino_list_devices(void) {
    ov_available_devices_t found;
    if (!vino_check(vino.ov_core_get_available_devices(vino.core, &found),
                    "OpenVINO cannot list its devices"))
        return false;
    for (size_t i = 0; i < found.size; i++) {
        vino_text name = vino_device_property(found.devices[i], "FULL_DEVICE_NAME");
        for (size_t end = strlen(name.text); end && name.text[end - 1] == ' ';)
            name.text[--end] = '\0';
        char description[3 * sizeof name.text];
        snprintf(description, sizeof description, "%s; %s", name.text,
                 vino_device_property(found.devices[i], "OPTIMIZATION_CAPABILITIES").text);
        host->device(lowercase_name(found.devices[i]).text, description);
    }
    vino.ov_available_devices_free(&found);
    return true;
}
