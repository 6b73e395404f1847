#include "plan/device.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "core/base/text.h"
#include "plan/engine.h"

static ILAP_LIST(const ilap_device *) devices;

static const char *respell(const char *typed) {
    ILAP_EACH (device, &devices)
        if (strcasecmp(typed, (*device)->name) == 0) return (*device)->name;
    return typed;
}

/* "AUTO:GPU,CPU" is one device that stands for several, and "cuda:0,cpu" is two. */
static bool names_several(const char *typed) {
    const char *end = typed + strcspn(typed, ":,");
    return *end == ':' && isalpha((unsigned char)end[1]) && !strchr(end + 1, ':');
}

const ilap_setting ilap_device_setting = ILAP_SETTING(
    "device", "NAME",
    "what to run on, by the engine's name for it, such as cpu, gpu, npu or cuda:1; for GGUF, "
    "GPUs as A/B, or 'none'; for a target, its ctx.device, and 'tenstorrent' opens a card",
    .alias = "dev", .default_text = "auto",
    .traits = ILAP_PER_VARIANT | ILAP_SWEEPS | ILAP_HELD_TO_FIRST,
    .engine_traits = ILAP_TAKES_DEVICE, .respell = respell, .is_one_value = names_several);

void ilap_add_device(const ilap_device *device) {
    ILAP_PUSH(&ilap_registry_arena, &devices, device);
    ilap_add_settings(device->settings);
}

const ilap_device *ilap_device_of(const ilap_assignments *settings) {
    const ilap_assignment *given = ilap_lookup(settings, &ilap_device_setting);
    ILAP_EACH (device, &devices)
        if (given && ilap_contains(&given->sweep, (*device)->name)) return *device;
    return NULL;
}

bool ilap_suits_device(const ilap_assignment *given, const ilap_device *device, ilap_error *error) {
    const char *needed = given->setting->device;
    return !needed || (device && ilap_equal(device->name, needed)) ||
           ILAP_FAIL(error, "%s needs --device %s, or a profile that has it", given->origin,
                     needed);
}
