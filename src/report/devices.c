#include "report/devices.h"

#include "base/units.h"
#include "report/phrases.h"
#include "result/json.h"

#include <math.h>
#include <string.h>

static void say_host(ilap_page *page, const json_t *host) {
    ilap_arena *arena = page->text.arena;
    double cores = ilap_get_number(host, "cores"), quota = ilap_get_number(host, "cpu_quota"),
           memory = ilap_get_number(host, "memory_bytes");
    if (!ilap_get(host, "cores")) return;
    ilap_say(page, ILAP_BOLD, "%s", ilap_phrase_cpu(arena, host));
    ilap_say(page, ILAP_PLAIN, " · %.0f %score%s on CPUs %s", cores,
             ilap_get(host, "mixed_cores") ? "fast " : "", cores == 1 ? "" : "s",
             ilap_get_text(host, "affinity"));
    if (isfinite(quota)) ilap_say(page, ILAP_PLAIN, ", limited to %.3g", quota);
    if (isfinite(memory)) ilap_say(page, ILAP_PLAIN, " · %s", ilap_format_size(arena, memory));
    if (ilap_get(host, "governor"))
        ilap_say(page, ILAP_PLAIN, " · %s governor", ilap_get_text(host, "governor"));
    ilap_say(page, ILAP_PLAIN, " · %s", ilap_get_text(host, "os"));
    ilap_end_line(page);
}

static const char *first_line(ilap_arena *arena, const char *text) {
    return ilap_strndup(arena, text, strcspn(text, "\n"));
}

static void say_runtime(ilap_page *page, const json_t *runtime, bool is_default) {
    ilap_arena *arena = page->text.arena;
    const char *version = ilap_get_text(runtime, "version"),
               *error = ilap_get_text(runtime, "error");
    ilap_end_line(page);
    ilap_say(page, ILAP_BOLD, "%s%s%s", ilap_get_text(runtime, "name"), version ? " " : "",
             version ? version : "");
    ilap_say(page, ILAP_PLAIN, "%s", is_default ? " (used without --runtime)" : "");
    ilap_end_line(page);
    ilap_say(page, ILAP_DIM, "  %s", ilap_get_text(runtime, "library"));
    ilap_end_line(page);
    if (error) {
        ilap_say(page, ILAP_BAD, "  %s", first_line(arena, error));
        ilap_end_line(page);
    }
    ILAP_EACH_JSON (provider, ilap_get(runtime, "providers")) {
        const char *devices = ilap_join_json(arena, ilap_get(provider, "devices"), "; ");
        error = ilap_get_text(provider, "error");
        ilap_say(page, ILAP_PLAIN, "  %-12s ", ilap_get_text(provider, "name"));
        if (error)
            ilap_say(page, ILAP_BAD, "%s", first_line(arena, error));
        else
            ilap_say(page, devices ? ILAP_PLAIN : ILAP_DIM, "%s",
                     devices ? devices : "loads; lists no devices");
        ilap_end_line(page);
    }
}

static void say_settings(ilap_page *page, json_t *settings) {
    ilap_table t = {.arena = page->text.arena};
    const char *name;
    json_t *setting;
    json_object_foreach (settings, name, setting) {
        ILAP_EACH_JSON (part, ilap_get(setting, "parts")) {
            const char *key = ilap_get_text(part, "key"), *text = ilap_get_text(part, "text"),
                       *origin = ilap_get_text(part, "origin");
            /* A profile's ends with the key, which the row starts with. */
            const char *key_at =
                origin && ilap_is(part, "source", "profile") ? strrchr(origin, ':') : NULL;
            ilap_add_text(&t, "setting", name, ILAP_PLAIN);
            ilap_add_text(&t, "value", key ? ilap_format(t.arena, "%s=%s", key, text) : text,
                          ILAP_BOLD);
            ilap_add_text(&t, "from", ilap_get_text(part, "source"), ILAP_PLAIN);
            ilap_add_text(
                &t, "", key_at ? ilap_strndup(t.arena, origin, (size_t)(key_at - origin)) : origin,
                ILAP_DIM);
            ilap_end_row(&t);
        }
    }
    if (t.grid.count) ilap_end_line(page);
    ilap_say_grid(page, &t.grid);
}

void ilap_say_devices(ilap_page *page, const json_t *result, bool verbose) {
    (void)verbose;
    const json_t *runtimes = ilap_get(result, "runtimes");
    say_host(page, ilap_get(result, "host"));
    say_settings(page, ilap_get(result, "settings"));
    ILAP_EACH_JSON (runtime, runtimes) {
        const char *name = ilap_get_text(runtime, "name");
        bool is_first =
            !runtime_index || !ilap_is(json_array_get(runtimes, runtime_index - 1), "name", name);
        say_runtime(page, runtime,
                    is_first && ilap_is(json_array_get(runtimes, runtime_index + 1), "name", name));
    }
}
