#include "experiment/devices.h"

#include "base/text.h"
#include "base/units.h"
#include "model/places.h"
#include "platform/signals.h"
#include "result/build.h"
#include "runner/request.h"

/* Loading no model, a probe needs far less than a variant's timeout. */
#define PROBE_TIMEOUT_NS (30 * ILAP_S)

typedef struct {
    ilap_arena *arena;
    const ilap_assignments *settings;
    const char *program, *scratch;
    ilap_worker_observer observer;
} prober;

static void set_status(ilap_arena *arena, json_t *entry, bool sound, const ilap_error *error) {
    ilap_set_text(entry, "status", sound ? "ok" : "failed");
    if (!sound) ilap_set_text(entry, "error", ilap_trim(arena, error->message));
}

/* With no `provider`, lists them all. A failure is recorded in `entry`. */
static ilap_facts probe(const prober *p, const ilap_backend *backend, const char *provider,
                        json_t *entry) {
    const char *program = p->program;
    ilap_strings overrides = ilap_backend_settings(p->arena, backend);
    ILAP_PUSH(p->arena, &overrides, ilap_format(p->arena, "provider=%s", provider ? provider : ""));
    ilap_command command = {.arguments = {&program, 1, 0},
                            .environment = ilap_values_of(p->arena, p->settings, ILAP_SET_ENV)};
    const ilap_assignment *timeout = ilap_lookup(p->settings, ILAP_SET_TIMEOUT);
    ilap_worker worker;
    ilap_reply reply = {0};
    ilap_error error, ignored;
    bool sound = ilap_worker_start(&worker, &command, p->observer, &error);
    if (sound) {
        ilap_begin_load_request(&worker.request, ILAP_MSG_PROBE, backend->adapter, "", p->settings,
                                &overrides);
        ilap_worker_send(&worker);
        sound = ilap_worker_await(&worker, p->arena, "probing",
                                  timeout->source == ILAP_FROM_DEFAULT ? PROBE_TIMEOUT_NS
                                                                       : timeout->number,
                                  0, &reply, &error);
    }
    ilap_worker_close(&worker, ILAP_CLOSING_NS, &ignored);
    set_status(p->arena, entry, sound, &error);
    return reply.facts;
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

static bool find_runtimes(ilap_arena *arena, const char *where, backends *found,
                          ilap_error *error) {
    static const ilap_runtime_kind *const kinds[] = {&ilap_onnxruntime, &ilap_llama};
    for (size_t i = 0; i < ILAP_COUNT(kinds); i++) {
        ilap_strings libraries = where ? (ilap_strings){0} : ilap_list_runtimes(arena, kinds[i]);
        const char *named = where ? ilap_find_runtime(arena, kinds[i], where, error) : NULL;
        /* A library named outright is of one kind only. */
        if (named && ilap_starts_with(ilap_path_name(named), ilap_llama.library) ==
                         (kinds[i] == &ilap_llama))
            ILAP_PUSH(arena, &libraries, named);
        ILAP_EACH (library, &libraries)
            ILAP_PUSH(arena, found, {.kind = kinds[i], .library.path = *library});
    }
    if (found->count || !where) return true;
    return ilap_is_folder(where)
               ? ILAP_FAIL(error, "--runtime %s holds neither libonnxruntime nor libllama", where)
               : false;
}

json_t *ilap_experiment_devices(ilap_arena *arena, const char *command, const char *scratch,
                                const ilap_assignments *settings, ilap_worker_observer observer,
                                ilap_error *error) {
    prober p = {arena, settings, ilap_own_file(arena, "inferlap-worker", error), scratch, observer};
    backends found = {0};
    if (!p.program ||
        !find_runtimes(arena, ilap_text_of(settings, ILAP_SET_RUNTIME), &found, error))
        return NULL;
    ilap_machine machine;
    ilap_read_machine(arena, "", &machine);
    json_t *result = ilap_begin_result("devices", command, &machine);
    ilap_set(result, "warnings", json_array());
    ilap_set(result, "runtimes", json_array());
    ILAP_EACH (backend, &found)
        if (!ilap_interrupted()) add_runtime(&p, backend, result);
    if (!found.count)
        ilap_warn(result, "no_runtime",
                  "found no runtime. Run 'pip install onnxruntime', or name a build of it or of "
                  "llama.cpp with --runtime.");
    return result;
}
