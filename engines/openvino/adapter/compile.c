#include "compile.h"

#include "describe.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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
    bool is_asked = *setting("dtype"), is_typed = find_property(list, VINO_PRECISION) ||
                                                  find_property(list, "EXECUTION_MODE_HINT");
    if (is_asked) add_property(list, VINO_PRECISION, setting("dtype"));
    if (is_asked || is_typed || strstr(device, "NPU")) return;
    add_property(list, VINO_PRECISION, "f32");
    vino_text own =
        strchr(device, ':') ? (vino_text){""} : vino_device_property(device, VINO_PRECISION);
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
        !vino_check(vino.ov_core_set_property(vino.core, "CPU", VINO_THREADS, threads),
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
    *device = vino_uppercase(vino_device_of(compiled));
    vino.ov_compiled_model_free(compiled);
    return true;
}

/* The first of "AUTO:GPU,CPU". A name after a minus sign is one to leave out, so it may be empty.
 */
static device_name first_choice(device_name device) {
    char *colon = strchr(device.text, ':'), *rest;
    if (!colon) return lowercase_name(strcmp(device.text, "AUTO") == 0 ? "" : device.text);
    const char *name = strtok_r(colon + 1, ",", &rest);
    while (name && *name == '-') name = strtok_r(NULL, ",", &rest);
    return lowercase_name(name ? name : "");
}

static bool may_use_npu(const char *device) {
    return strstr(device, "NPU") && !strstr(device, "-NPU");
}

bool vino_compile(const ov_model_t *model, const char **names, size_t count,
                  ov_compiled_model_t **compiled) {
    device_name device = vino_uppercase(asked_device(was_given("device") ? "auto" : "cpu"));
    bool is_static =
        *setting("static_shapes") ? setting_is("static_shapes", "true") : may_use_npu(device.text);
    device_name asked = vino_label_of(first_choice(device).text);
    if (*asked.text && strcmp(device.text, "CPU") != 0) host->asked_for(asked.text);
    if (is_static && !fix_shapes(model, names, count)) return false;
    host->effective("static_shapes", is_static ? "true" : "false");
    bool is_compiled = (!starts_with(device.text, "AUTO") || resolve_auto(model, &device)) &&
                       compile_for(model, device.text, compiled);
    if (!is_compiled && strcmp(device.text, "CPU") != 0 && setting_is("allow_fallback", "true")) {
        host->note("fallback_reason", vino.last_failure);
        device = vino_uppercase(lowercase_name("cpu"));
        is_compiled = compile_for(model, device.text, compiled);
    }
    if (is_compiled) host->effective("device", lowercase_name(device.text).text);
    /* So that the label of the device that AUTO chose names its hardware. */
    if (is_compiled && !*asked.text && strcmp(device.text, "CPU") != 0)
        host->asked_for(vino_label_of(device.text).text);
    return is_compiled;
}
