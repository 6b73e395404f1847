#include "experiment/devices.h"

#include "base/text.h"
#include "platform/signals.h"
#include "result/build.h"
#include "result/json.h"
#include "result/settings.h"
#include "runner/probe.h"

typedef struct {
    ilap_arena *arena;
    const ilap_assignments *settings;
    const char *scratch;
    ilap_worker_observer observer;
} prober;

static void set_status(ilap_arena *arena, json_t *entry, bool sound, const ilap_error *error) {
    ilap_set_text(entry, "status", sound ? "ok" : "failed");
    if (!sound) ilap_set_text(entry, "error", ilap_trim(arena, error->message));
}

/* With no `provider`, lists them all. A failure is recorded in `entry`. */
static ilap_facts probe(const prober *p, const ilap_backend *backend, const char *provider,
                        json_t *entry) {
    ilap_facts facts;
    ilap_error error;
    set_status(p->arena, entry,
               ilap_probe(p->arena, backend, p->settings, provider, p->observer, &facts, &error),
               &error);
    return facts;
}

static json_t *provider_entry(const prober *p, const ilap_backend *backend, json_t *runtime,
                              const char *name) {
    ILAP_EACH_JSON (known, ilap_get(runtime, "providers"))
        if (ilap_is(known, "name", name)) return known;
    json_t *entry = ilap_add_object(runtime, "providers");
    ilap_set_text(entry, "name", name);
    ilap_set(entry, "devices", json_array());
    /* ggml lists only the devices that have started. */
    if (backend->kind == &ilap_onnxruntime)
        probe(p, backend, name, entry);
    else
        ilap_set_text(entry, "status", "ok");
    return entry;
}

static void add_runtime(const prober *p, ilap_backend *backend, json_t *result) {
    json_t *runtime = ilap_add_object(result, "runtimes");
    ilap_error error;
    ilap_set_text(runtime, "name", backend->kind->name);
    ilap_set_text(runtime, "library", backend->library.path);
    if (!ilap_prepare_backend(p->arena, backend, p->scratch, &error)) {
        set_status(p->arena, runtime, false, &error);
        return;
    }
    ilap_facts facts = probe(p, backend, NULL, runtime);
    ILAP_EACH (fact, &facts) {
        if (fact->kind == ILAP_FACT_RUNTIME) ilap_set_text(runtime, "version", fact->value);
        if (fact->kind != ILAP_FACT_DEVICE || ilap_interrupted()) continue;
        json_t *entry = provider_entry(p, backend, runtime, fact->key);
        if (*fact->value)
            json_array_append_new(ilap_get(entry, "devices"), ilap_json_text(fact->value));
    }
}

typedef ILAP_LIST(ilap_backend) backends;

/* The ggml of a llama.cpp has the same devices. */
static bool is_part_of_another(ilap_arena *arena, const backends *found, const char *library) {
    ILAP_EACH (other, found)
        if (other->kind == &ilap_llama && ilap_equal(ilap_path_folder(arena, other->library.path),
                                                     ilap_path_folder(arena, library)))
            return true;
    return false;
}

static bool find_runtimes(ilap_arena *arena, const char *where, backends *found,
                          ilap_error *error) {
    static const ilap_runtime_kind *const kinds[] = {&ilap_onnxruntime, &ilap_llama, &ilap_ggml};
    for (size_t i = 0; i < ILAP_COUNT(kinds); i++) {
        ilap_strings libraries = where ? (ilap_strings){0} : ilap_list_runtimes(arena, kinds[i]);
        const char *named = where ? ilap_find_runtime(arena, kinds[i], where, error) : NULL;
        /* A library named outright is of one kind only: the first, if its name does not tell. */
        const ilap_runtime_kind *kind = kinds[0];
        for (size_t j = 0; named && j < ILAP_COUNT(kinds); j++)
            if (ilap_is_library_of(kinds[j], named)) kind = kinds[j];
        if (named && kind == kinds[i]) ILAP_PUSH(arena, &libraries, named);
        ILAP_EACH (library, &libraries)
            if (!is_part_of_another(arena, found, *library))
                ILAP_PUSH(arena, found, {.kind = kinds[i], .library.path = *library});
    }
    if (found->count || !where) return true;
    return ilap_is_folder(where)
               ? ILAP_FAIL(error, "--runtime %s holds no libonnxruntime, libllama or libggml",
                           where)
               : false;
}

json_t *ilap_experiment_devices(ilap_arena *arena, const char *command, const char *scratch,
                                const ilap_assignments *settings, ilap_worker_observer observer,
                                ilap_error *error) {
    prober p = {arena, settings, scratch, observer};
    backends found = {0};
    bool probes = ilap_is_on(settings, ILAP_SET_PROBE);
    if (probes && !find_runtimes(arena, ilap_text_of(settings, ILAP_SET_RUNTIME), &found, error))
        return NULL;
    ilap_machine machine;
    ilap_read_machine(arena, "", &machine);
    json_t *result = ilap_begin_result("devices", command, &machine);
    ilap_set(result, "settings", ilap_describe_sources(settings));
    ilap_set(result, "warnings", json_array());
    ilap_set(result, "runtimes", json_array());
    ILAP_EACH (backend, &found)
        if (!ilap_interrupted()) add_runtime(&p, backend, result);
    if (probes && !found.count && !ilap_uses_tenstorrent(settings))
        ilap_warn(result, "no_runtime",
                  "found no runtime. Run 'pip install onnxruntime', or name a build of it or of "
                  "llama.cpp with --runtime.");
    return result;
}
