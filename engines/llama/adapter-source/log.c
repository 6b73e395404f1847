#include "log.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

log_findings findings;
static bool is_reading = true, is_verbose;

static void count_layer(const char *device) {
    for (layer_count *entry = findings.devices; entry < findings.devices + MOST_DEVICES; entry++) {
        if (!entry->layers) snprintf(entry->device, sizeof entry->device, "%s", device);
        if (strcmp(entry->device, device) != 0) continue;
        entry->layers++;
        return;
    }
}

/* One kind of buffer is logged once for each file, or for each mapped part of one. */
static void count_weights(const char *name, long hundredths_of_mib) {
    weight_buffer *entry = findings.weights, *last = entry + MOST_DEVICES - 1;
    while (entry < last && *entry->name && strcmp(entry->name, name) != 0) entry++;
    snprintf(entry->name, sizeof entry->name, "%s", name);
    entry->hundredths_of_mib += hundredths_of_mib;
}

void list_weights(char *list, size_t capacity) {
    *list = '\0';
    for (size_t i = 0; i < MOST_DEVICES && *findings.weights[i].name; i++) {
        const weight_buffer *entry = &findings.weights[i];
        char text[128];
        snprintf(text, sizeof text, "%s %ld.%02ld MiB", entry->name, entry->hundredths_of_mib / 100,
                 entry->hundredths_of_mib % 100);
        list_add(list, capacity, ", ", text);
    }
}

/* What follows `start`, if the text starts so; otherwise NULL. */
static const char *after(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

static void read_placement(const char *message) {
    char device[64], size[24], fraction[3];
    /* A warning that an operator "is assigned to device" is no layer. */
    if (sscanf(message, "layer %*d assigned to device %63[^,\n]", device) == 1) count_layer(device);
    if (sscanf(message, "%63s model buffer size = %23[0-9].%2[0-9]", device, size, fraction) == 3)
        count_weights(device, 100 * strtol(size, NULL, 10) + strtol(fraction, NULL, 10));
    findings.gpus_offered += after(message, "using device ") != NULL;
    if (!strstr(message, "graph") || !strstr(message, "splits = ")) return;
    /* The count for a batch comes first, and that for one token may follow. */
    findings.graph_parts = strtol(strstr(message, "splits = ") + strlen("splits = "), NULL, 10);
}

/* The setting is logged first, and then what "auto" came to. Other lines that start "Flash
 * Attention" are about further kernels, which may be off while it is on. */
static void read_flash_attention(const char *message) {
    static const char *const verdicts[][2] = {
        {"Flash Attention enabled", "true"},
        {"Flash Attention not supported", "false"},
        {"Flash Attention was auto, set to enabled", "true"},
        {"Flash Attention was auto, set to disabled", "false"}};
    char value[16];
    if (sscanf(message, "flash_attn = %15s", value) == 1 && strcmp(value, "auto") != 0)
        findings.flash_attention =
            strcmp(value, "enabled") == 0 || strcmp(value, "1") == 0 ? "true" : "false";
    for (size_t i = 0; i < COUNT(verdicts); i++)
        if (after(message, verdicts[i][0])) findings.flash_attention = verdicts[i][1];
}

static void read_overrides(const char *message) {
    char key[132];
    const char *mistyped = after(message, "Warning: Bad metadata override type for key ");
    if (mistyped)
        snprintf(findings.mistyped_key, sizeof findings.mistyped_key, "%.*s",
                 (int)strcspn(mistyped, "\n"), mistyped);
    if (sscanf(message, "Using metadata override (%*[^)]) %131s", key) == 1 &&
        !strstr(findings.overridden_keys, key))
        list_add(findings.overridden_keys, sizeof findings.overridden_keys, " ", key);
}

/* Most lines are "FUNCTION: MESSAGE". A message is known by its start, since some quote the model's
 * own metadata. */
static void read_line(const char *text) {
    const char *colon = strstr(text, ": "), *message = colon ? colon + 2 : text;
    read_placement(message);
    read_flash_attention(message);
    read_overrides(message);
    if (after(message, "loading model tensors"))
        findings.is_unmapped = strstr(message, "load_mode = none");
    findings.lock_failed |= after(message, "failed to mlock") != NULL;
    findings.direct_read_failed |= strstr(text, "Falling back to buffered") != NULL;
    findings.reads_lazily |= after(message, "tensor ") && strstr(message, "lazy read enabled");
}

static void receive(enum ggml_log_level level, const char *text, void *unused) {
    (void)unused;
    if (is_reading) read_line(text);
    if (level == GGML_LOG_LEVEL_ERROR && !*findings.first_error)
        snprintf(findings.first_error, sizeof findings.first_error, "%.*s",
                 (int)strcspn(text, "\n"), text);
    if (level == GGML_LOG_LEVEL_ERROR || level == GGML_LOG_LEVEL_WARN || (is_verbose && is_reading))
        fputs(text, stderr);
}

void capture_log(void) {
    is_verbose = setting_is("verbose", "true");
    llama_log_set(receive, NULL);
}

void set_backend_error_aside(void) {
    memcpy(findings.backend_error, findings.first_error, sizeof findings.backend_error);
    findings.first_error[0] = '\0';
}

void stop_reading_log(void) { is_reading = false; }

bool fail_from_log(const char *failure) {
    static const char *const hints[][2] = {
        {"unknown model architecture",
         "The model is newer than this llama.cpp. Name a newer build with --runtime."},
        {"not within the file bounds", "The file is truncated. Download or copy it again."},
        {"requires flash_attn", "Add -fa 1."},
        {"requires Flash Attention", "Add -fa 1, or leave -ctv at f16."},
        {"does not support split buffers", "Try -sm layer or -sm tensor."},
        {"alloc", "Try a smaller test, -ub or -c, or fewer layers with -ngl."},
    };
    const char *cause = findings.first_error, *hint = NULL;
    for (size_t i = 0; i < COUNT(hints) && !hint; i++)
        if (strstr(cause, hints[i][0])) hint = hints[i][1];
    fail(hint, "%s%s%s", failure, *cause ? ": " : "", cause);
    findings.first_error[0] = '\0';
    return false;
}

bool lacks(const char *flag) {
    return fail("Name another build with --runtime.", "this llama.cpp has no %s", flag);
}
