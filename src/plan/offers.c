#include "plan/offers.h"

#include <string.h>
#include <strings.h>

#include "core/base/buffer.h"
#include "core/base/text.h"
#include "plan/variant_settings.h"

bool ilap_is_given(const ilap_assignments *settings, const char *path) {
    size_t length = strcspn(path, ".");
    ILAP_EACH (given, settings)
        if (given->source != ILAP_FROM_DEFAULT && strlen(given->setting->name) == length &&
            strncmp(given->setting->name, path, length) == 0 &&
            (!path[length] || ilap_equal(given->key, path + length + 1)))
            return true;
    return false;
}

void ilap_offer_values(ilap_occasion *occasion, const char *path, const char *values) {
    if (*values && !ilap_is_given(occasion->settings, path))
        ILAP_PUSH(occasion->arena, &occasion->offers,
                  {path, ilap_split(occasion->arena, values, ',')});
}

/* The powers of two below the default; three quarters of it, since memory may be the bound before
 * the cores are; and all logical CPUs. */
void ilap_offer_threads(ilap_occasion *occasion) {
    enum { FEWEST_CORES_TO_SPARE = 4 };
    const ilap_machine *machine = occasion->machine;
    size_t cores = ilap_usable_cores(machine), cpus = ilap_cpuset_count(&machine->allowed),
           most = cores * 3 / 4;
    ilap_buffer values = {.arena = occasion->arena};
    for (size_t threads = 1; threads < cores; threads *= 2)
        ilap_buffer_printf(&values, ",%zu", threads);
    if (cores >= FEWEST_CORES_TO_SPARE && (most & (most - 1)))
        ilap_buffer_printf(&values, ",%zu", most);
    if (cpus > cores && !(machine->cpu_quota > 0)) ilap_buffer_printf(&values, ",%zu", cpus);
    if (values.size) ilap_offer_values(occasion, ilap_threads_setting.name, values.data + 1);
}

bool ilap_is_on_cpu(const ilap_occasion *occasion) {
    return strcasecmp(occasion->device.name, "cpu") == 0;
}

/* Streams divide the cores among them by themselves. */
bool ilap_has_pointless_offer(const ilap_engine *engine, const ilap_assignments *settings) {
    const ilap_tuning *tuning = engine->tuning;
    ILAP_EACH (given, settings) {
        if (!given->is_offered) continue;
        if ((given->setting == &ilap_threads_setting &&
             ilap_number_of(settings, &ilap_streams_setting, 1) > 1) ||
            (tuning && tuning->is_pointless && tuning->is_pointless(settings, given)))
            return true;
    }
    return false;
}
