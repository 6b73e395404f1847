#include "sensors/meters.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "core/platform/files.h"

#define POWERCAP "/sys/class/powercap"

/* NaN if it cannot be read, and errno then says why. */
static double read_microjoules(const char *path) {
    ilap_arena arena = {0};
    char *text = ilap_read_text(&arena, path), *end = text;
    double joules = text ? strtod(text, &end) / 1e6 : NAN;
    if (text && end == text) {
        joules = NAN;
        errno = EIO;
    }
    ilap_arena_free(&arena);
    return joules;
}

/* The cores and the graphics are parts of their package, and the memory is not. Intel's
 * "intel-rapl-mmio" zones repeat the packages. AMD's zones have Intel's name too. */
static const char *describe_zone(ilap_arena *arena, const char *zone) {
    const char *name = ilap_read_text(arena, ilap_format(arena, POWERCAP "/%s/name", zone));
    if (!name || !ilap_starts_with(zone, "intel-rapl:")) return NULL;
    if (ilap_starts_with(name, "package-")) return "the CPU";
    return ilap_starts_with(name, "dram") ? "the main memory" : NULL;
}

const char *ilap_add_cpu_meters(ilap_arena *arena, ilap_meters *meters) {
    ilap_strings zones = ilap_list_folder(arena, POWERCAP);
    size_t before = meters->count;
    ILAP_EACH (zone, &zones) {
        ilap_meter meter = {describe_zone(arena, *zone),
                            .path = ilap_format(arena, POWERCAP "/%s/energy_uj", *zone)};
        if (!meter.name) continue;
        meter.wraps_at_joules =
            read_microjoules(ilap_format(arena, POWERCAP "/%s/max_energy_range_uj", *zone));
        meter.reading_joules = read_microjoules(meter.path);
        ILAP_PUSH(arena, meters, meter);
        if (!isnan(meter.reading_joules)) continue;
        meters->count = before;
        return errno == EACCES || errno == EPERM
                   ? "only root may read " POWERCAP "/*/energy_uj"
                   : ilap_format(arena, "%s cannot be read: %s", meter.path, strerror(errno));
    }
    return meters->count > before ? NULL : "there is no counter under " POWERCAP;
}

const char *ilap_add_gpu_meter(ilap_arena *arena, const ilap_gpu *gpu, ilap_meters *meters) {
    ilap_meter meter = {gpu->name, gpu, .reading_joules = ilap_read_gpu_joules(gpu)};
    if (isnan(meter.reading_joules)) return ilap_format(arena, "%s counts no energy", gpu->name);
    ILAP_PUSH(arena, meters, meter);
    return NULL;
}

void ilap_read_meter(ilap_meter *meter) {
    double joules = meter->gpu ? ilap_read_gpu_joules(meter->gpu) : read_microjoules(meter->path),
           gain = joules - meter->reading_joules;
    if (gain < 0) gain = meter->wraps_at_joules > 0 ? gain + meter->wraps_at_joules : NAN;
    meter->reading_joules = joules;
    meter->total_joules += gain;
}
