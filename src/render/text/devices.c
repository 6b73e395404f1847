#include "render/text/devices.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "render/text/conditions.h"
#include "render/text/grid.h"
#include "render/text/phrases.h"
#include "render/text/view.h"

static void say_host(ilap_page *page, const ilap_host_record *host) {
    ilap_arena *arena = page->text.arena;
    double cores = host->cores, quota = host->cpu_quota, memory = host->memory_bytes;
    if (isnan(cores)) return;
    ilap_say(page, ILAP_BOLD, "%s", ilap_phrase_cpu(arena, host));
    ilap_say(page, ILAP_PLAIN, " · %.0f %score%s on CPUs %s", cores,
             host->mixed_cores ? "fast " : "", cores == 1 ? "" : "s", host->affinity);
    if (isfinite(quota)) ilap_say(page, ILAP_PLAIN, ", limited to %.3g", quota);
    if (isfinite(memory)) ilap_say(page, ILAP_PLAIN, " · %s", ilap_format_size(arena, memory));
    if (host->governor) ilap_say(page, ILAP_PLAIN, " · %s governor", host->governor);
    ILAP_SAY_LINE(page, ILAP_PLAIN, " · %s", host->os);
    if (host->emulated_on)
        ILAP_SAY_LINE(page, ILAP_PLAIN, "this inferlap is for %s, and is emulated on %s",
                      host->arch, host->emulated_on);
    if (host->thermal_pressure)
        ILAP_SAY_LINE(page, ILAP_PLAIN, "thermal pressure is %s", host->thermal_pressure);
    if (host->low_power) ILAP_SAY_LINE(page, ILAP_PLAIN, "the system is saving power");
    ilap_say_what_system_lacks(page, host);
}

static const char *first_line(ilap_arena *arena, const char *text) {
    return ilap_strndup(arena, text, strcspn(text, "\n"));
}

static void say_runtime(ilap_page *page, const ilap_found_runtime *runtime, bool is_default) {
    ilap_arena *arena = page->text.arena;
    const char *version = runtime->version, *error = runtime->error;
    ilap_end_line(page);
    ilap_say(page, ILAP_BOLD, "%s%s%s", runtime->name, version ? " " : "", version ? version : "");
    ILAP_SAY_LINE(page, ILAP_PLAIN, "%s", is_default ? " (used without --runtime)" : "");
    ilap_say(page, ILAP_PLAIN, "  ");
    ILAP_SAY_LINE(page, ILAP_DIM, "%s", runtime->library);
    if (error) ILAP_SAY_LINE(page, ILAP_BAD, "  %s", first_line(arena, error));
    ILAP_EACH (provider, &runtime->providers) {
        const char *devices = ilap_phrase_list(arena, &provider->devices, "; ");
        error = provider->error;
        ilap_say(page, ILAP_PLAIN, "  %-12s ", provider->name);
        page->hanging = ILAP_MAX(strlen(provider->name), 12) + 1;
        if (error)
            ilap_say(page, ILAP_BAD, "%s", first_line(arena, error));
        else
            ilap_say(page, devices ? ILAP_PLAIN : ILAP_DIM, "%s",
                     devices ? devices : "loads; lists no devices");
        ilap_end_line(page);
    }
}

static void say_settings(ilap_page *page, const ilap_recorded_settings *settings) {
    ilap_table t = {.arena = page->text.arena};
    ILAP_EACH (setting, settings) {
        ILAP_EACH (part, &setting->parts) {
            const char *key = part->key, *text = part->text, *origin = part->origin;
            /* A profile's ends with the key, which the row starts with. */
            const char *key_at =
                origin && part->source == ILAP_FROM_PROFILE ? strrchr(origin, ':') : NULL;
            ilap_add_text(&t, "setting", setting->name, ILAP_PLAIN);
            ilap_add_text(&t, "value", key ? ilap_format(t.arena, "%s=%s", key, text) : text,
                          ILAP_BOLD);
            ilap_add_text(&t, "from", ilap_source_names[part->source], ILAP_PLAIN);
            ilap_add_text(
                &t, "", key_at ? ilap_strndup(t.arena, origin, (size_t)(key_at - origin)) : origin,
                ILAP_DIM);
            ilap_end_row(&t);
        }
    }
    ilap_say_table(page, &t);
}

static void say_devices(ilap_page *page, const ilap_result *result) {
    say_host(page, &result->host);
    say_settings(page, &result->settings);
    ILAP_EACH (runtime, &result->runtimes) {
        size_t index = ILAP_INDEX(runtime, &result->runtimes);
        bool is_first = !index || !ilap_equal(runtime[-1].name, runtime->name);
        bool has_more =
            index + 1 < result->runtimes.count && ilap_equal(runtime[1].name, runtime->name);
        say_runtime(page, runtime, is_first && has_more);
    }
}

static const ilap_view view = {"Devices",
                               say_devices,
                               {"runtimes", "runtime=name version library runtime_error=error",
                                "providers", "provider=name status devices error"}};
const ilap_result_kind ilap_devices_kind = {"devices", &view};
