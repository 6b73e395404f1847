#include "measuring/job/devices.h"

#include "core/base/text.h"
#include "core/platform/signals.h"
#include "measuring/runner/probe.h"
#include "plan/backend.h"
#include "plan/engine_choice.h"
#include "plan/variant_settings.h"
#include "result/fields.h"

static const ilap_setting probe_setting =
    ILAP_SETTING("probe", NULL, "load each runtime; without, only the settings are shown",
                 .type = ILAP_VALUE_BOOL, .default_text = "true", .traits = ILAP_UNRECORDED,
                 .commands = ILAP_IN_DEVICES);
static const ilap_setting *const devices_settings_list[] = {&probe_setting, NULL};
const ilap_setting_group ilap_devices_settings = {"Devices", ILAP_SECTION_COMMANDS,
                                                  devices_settings_list};

static const char *status_of(const char *error) { return error ? "failed" : "ok"; }

/* With no `device`, lists them all. Gives the cause of a failure, or NULL. */
static const char *probe(const ilap_prober *p, const ilap_backend *backend, const char *device,
                         ilap_facts *facts) {
    ilap_error error;
    return ilap_probe(p->arena, backend, p->settings, device, p->observer, facts, &error)
               ? NULL
               : ilap_trim(p->arena, error.message);
}

static ilap_provider *provider_entry(const ilap_prober *p, const ilap_backend *backend,
                                     ilap_found_runtime *runtime, const char *name) {
    ILAP_EACH (known, &runtime->providers)
        if (ilap_equal(known->name, name)) return known;
    const char *error =
        backend->engine->probe_setting ? probe(p, backend, name, &(ilap_facts){0}) : NULL;
    ILAP_PUSH(p->arena, &runtime->providers, {name, .status = status_of(error), .error = error});
    return &runtime->providers.items[runtime->providers.count - 1];
}

static ilap_found_runtime describe_runtime(const ilap_prober *p, ilap_backend *backend) {
    ilap_found_runtime runtime = {backend->engine->library->name, backend->library.path};
    ilap_facts facts = {0};
    ilap_error error;
    runtime.error = ilap_prepare_backend(p->arena, backend, p->scratch, &error)
                        ? probe(p, backend, NULL, &facts)
                        : ilap_trim(p->arena, error.message);
    runtime.status = status_of(runtime.error);
    ILAP_EACH (fact, &facts) {
        if (fact->kind == ILAP_FACT_RUNTIME) runtime.version = fact->value;
        if (fact->kind != ILAP_FACT_DEVICE || ilap_interrupted()) continue;
        ilap_provider *entry = provider_entry(p, backend, &runtime, fact->key);
        if (*fact->value) ILAP_PUSH(p->arena, &entry->devices, fact->value);
    }
    return runtime;
}

typedef ILAP_LIST(ilap_backend) backends;

static bool is_part_of_another(ilap_arena *arena, const backends *found, const ilap_library *kind,
                               const char *library) {
    ILAP_EACH (other, found)
        if (ilap_equal(other->engine->library->file, kind->part_of) &&
            ilap_equal(ilap_path_folder(arena, other->library.path),
                       ilap_path_folder(arena, library)))
            return true;
    return false;
}

/* A library that is named outright is one engine's only: the first, if its name does not tell. */
static const ilap_engine *owner_of(const ilap_engine_list *engines, const char *library) {
    ILAP_EACH (engine, engines)
        if (ilap_is_library_of((*engine)->library, library)) return *engine;
    return engines->items[0];
}

static bool is_wanted(const ilap_assignments *settings, const ilap_engine *engine) {
    const ilap_assignment *asked = ilap_lookup(settings, &ilap_engine_setting);
    return engine->library && (!asked || ilap_names_engine(asked, engine));
}

static bool find_runtimes(ilap_arena *arena, const ilap_assignments *settings, backends *found,
                          ilap_error *error) {
    const char *where = ilap_text_of(settings, &ilap_runtime_setting);
    ilap_engine_list engines = {0};
    ilap_buffer files = {.arena = arena};
    ILAP_EACH (engine, &ilap_engines)
        if (is_wanted(settings, *engine)) ILAP_PUSH(arena, &engines, *engine);
    ILAP_EACH (engine, &engines) {
        const ilap_library *kind = (*engine)->library;
        const char *own = (*engine)->location ? ilap_text_of(settings, (*engine)->location) : NULL,
                   *place = own ? own : where;
        ilap_strings libraries = place ? (ilap_strings){0} : ilap_list_libraries(arena, kind);
        const char *named = place ? ilap_find_library(arena, kind, place, error) : NULL;
        if (named && (kind->is_module || owner_of(&engines, named) == *engine))
            ILAP_PUSH(arena, &libraries, named);
        ILAP_EACH (library, &libraries)
            if (!is_part_of_another(arena, found, kind, *library))
                ILAP_PUSH(arena, found, {*engine, .library.path = *library});
        ilap_buffer_separate(&files, engine + 1 < engines.items + engines.count ? ", " : " or ");
        ilap_buffer_puts(&files, kind->file);
    }
    if (found->count || !where) return true;
    return ILAP_FAIL(error, "--runtime %s %s", where,
                     ilap_is_folder(where) || ilap_is_file(where)
                         ? ilap_format(arena, "holds no %s", ilap_buffer_text(&files))
                         : "does not exist");
}

/* Each engine that --engine names, and that is not installed. */
static void warn_of_missing(const ilap_prober *p, const backends *found, ilap_result *result) {
    ILAP_EACH (engine, &ilap_engines) {
        bool is_missing = is_wanted(p->settings, *engine);
        ILAP_EACH (backend, found) is_missing &= backend->engine != *engine;
        if (is_missing)
            ilap_warn(result, "no_runtime", "found no %s. %s", (*engine)->name,
                      (*engine)->library->remedy);
    }
}

ilap_result *ilap_list_devices(const ilap_prober *p, const char *command, ilap_error *error) {
    ilap_arena *arena = p->arena;
    backends found = {0};
    bool probes = ilap_is_on(p->settings, &probe_setting);
    if (probes && !find_runtimes(arena, p->settings, &found, error)) return NULL;
    ilap_machine machine;
    ilap_read_machine(arena, "", &machine);
    ilap_result *result = ilap_begin_result(arena, "devices", command, &machine);
    result->settings = ilap_describe_sources(arena, p->settings);
    ILAP_START_LIST(arena, &result->warnings);
    ILAP_START_LIST(arena, &result->runtimes);
    ILAP_EACH (backend, &found)
        if (!ilap_interrupted()) ILAP_PUSH(arena, &result->runtimes, describe_runtime(p, backend));
    if (probes && ilap_lookup(p->settings, &ilap_engine_setting))
        warn_of_missing(p, &found, result);
    else if (probes && !found.count && !ilap_device_of(p->settings))
        ilap_warn(result, "no_runtime", "found no runtime. %s", p->remedy);
    return result;
}
