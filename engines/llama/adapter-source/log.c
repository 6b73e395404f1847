#include "log.h"

#include <stdio.h>
#include <string.h>

log_findings findings;
static bool is_reading = true, is_verbose;

static void count_layer(const char *device) {
    size_t length = strcspn(device, ",\n");
    for (layer_count *entry = findings.devices; entry < findings.devices + MOST_DEVICES; entry++) {
        if (!entry->layers)
            snprintf(entry->device, sizeof entry->device, "%.*s", (int)length, device);
        if (strlen(entry->device) != length || strncmp(entry->device, device, length) != 0)
            continue;
        entry->layers++;
        return;
    }
}

static void read_line(const char *text) {
    static const char assigned[] = " assigned to device ";
    const char *device = strstr(text, assigned);
    if (device) count_layer(device + strlen(assigned));

    char buffer[64], size[24], entry[96];
    if (sscanf(text, "%*s %63s model buffer size = %23s", buffer, size) == 2) {
        snprintf(entry, sizeof entry, "%s %s MiB", buffer, size);
        list_add(findings.weights, sizeof findings.weights, ", ", entry);
    }
    if (strstr(text, "flash_attn  ") || strstr(text, "Flash Attention")) {
        if (strstr(text, "enabled") || strstr(text, "= 1")) findings.flash_attention = "true";
        if (strstr(text, "disabled") || strstr(text, "= 0")) findings.flash_attention = "false";
    }
    findings.lock_failed |= strstr(text, "failed to mlock") != NULL;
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

void stop_reading_log(void) { is_reading = false; }

bool fail_from_log(const char *failure) {
    static const char *const hints[][2] = {
        {"unknown model architecture",
         "The model is newer than this llama.cpp. Name a newer build with --runtime."},
        {"not within the file bounds", "The file is truncated. Download or copy it again."},
        {"requires flash_attn", "Add -fa 1."},
        {"alloc", "Try a smaller test, -ub or -c, or fewer layers with -ngl."},
    };
    const char *cause = findings.first_error, *hint = NULL;
    for (size_t i = 0; i < COUNT(hints) && !hint; i++)
        if (strstr(cause, hints[i][0])) hint = hints[i][1];
    fail(hint, "%s%s%s", failure, *cause ? ": " : "", cause);
    findings.first_error[0] = '\0';
    return false;
}
