#include "experiment/devices.h"

#include "base/text.h"
#include "base/units.h"
#include "model/places.h"
#include "model/runtime.h"
#include "platform/signals.h"
#include "result/build.h"
#include "runner/request.h"

/* Loading no model, a probe needs far less than a variant's timeout. */
#define PROBE_TIMEOUT_NS (30 * ILAP_S)

typedef struct {
    ilap_arena *arena;
    const ilap_assignments *settings;
    const char *program, *adapter;
    ilap_worker_observer observer;
} prober;

/* With no `provider`, lists them all. A failure is recorded in `entry`. */
static ilap_facts probe(const prober *p, const char *library, const char *provider, json_t *entry) {
    const char *program = p->program,
               *overrides[] = {ilap_format(p->arena, "runtime=%s", library),
                               ilap_format(p->arena, "provider=%s", provider ? provider : "")};
    ilap_command command = {.arguments = {&program, 1, 0},
                            .environment = ilap_values_of(p->arena, p->settings, ILAP_SET_ENV)};
    const ilap_assignment *timeout = ilap_lookup(p->settings, ILAP_SET_TIMEOUT);
    ilap_worker worker;
    ilap_reply reply = {0};
    ilap_error error, ignored;
    bool sound = ilap_worker_start(&worker, &command, p->observer, &error);
    if (sound) {
        ilap_begin_load_request(&worker.request, ILAP_MSG_PROBE, p->adapter, "", p->settings,
                                &(ilap_strings){overrides, ILAP_COUNT(overrides), 0});
        ilap_worker_send(&worker);
        sound = ilap_worker_await(&worker, p->arena, "probing",
                                  timeout->source == ILAP_FROM_DEFAULT ? PROBE_TIMEOUT_NS
                                                                       : timeout->number,
                                  &reply, &error);
    }
    ilap_worker_close(&worker, &ignored);
    ilap_set_text(entry, "status", sound ? "ok" : "failed");
    if (!sound) ilap_set_text(entry, "error", ilap_trim(p->arena, error.message));
    return reply.facts;
}

static json_t *provider_entry(const prober *p, const char *library, json_t *runtime,
                              const char *name) {
    ILAP_EACH_JSON (known, ilap_get(runtime, "providers"))
        if (ilap_is(known, "name", name)) return known;
    json_t *entry = ilap_add_object(runtime, "providers");
    ilap_set_text(entry, "name", name);
    ilap_set(entry, "devices", json_array());
    probe(p, library, name, entry);
    return entry;
}

static void add_runtime(const prober *p, const char *library, json_t *result) {
    json_t *runtime = ilap_add_object(result, "runtimes");
    ilap_set_text(runtime, "name", ilap_onnxruntime.name);
    ilap_set_text(runtime, "library", library);
    ilap_facts facts = probe(p, library, NULL, runtime);
    ILAP_EACH (fact, &facts) {
        if (fact->kind == ILAP_FACT_RUNTIME) ilap_set_text(runtime, "version", fact->value);
        if (fact->kind != ILAP_FACT_DEVICE || ilap_interrupted()) continue;
        json_t *entry = provider_entry(p, library, runtime, fact->key);
        if (*fact->value)
            json_array_append_new(ilap_get(entry, "devices"), ilap_json_text(fact->value));
    }
}

json_t *ilap_experiment_devices(ilap_arena *arena, const char *command,
                                const ilap_assignments *settings, ilap_worker_observer observer,
                                ilap_error *error) {
    prober p = {arena, settings, ilap_own_file(arena, "inferlap-worker", error),
                ilap_own_file(arena, "onnxruntime.so", error), observer};
    if (!p.program || !p.adapter) return NULL;
    const char *where = ilap_text_of(settings, ILAP_SET_RUNTIME);
    ilap_strings libraries =
        where ? (ilap_strings){0} : ilap_list_runtimes(arena, &ilap_onnxruntime);
    if (where) {
        const char *library = ilap_find_runtime(arena, &ilap_onnxruntime, where, error);
        if (!library) return NULL;
        ILAP_PUSH(arena, &libraries, library);
    }
    ilap_machine machine;
    ilap_read_machine(arena, "", &machine);
    json_t *result = ilap_begin_result("devices", command, &machine);
    ilap_set(result, "warnings", json_array());
    ilap_set(result, "runtimes", json_array());
    ILAP_EACH (library, &libraries)
        if (!ilap_interrupted()) add_runtime(&p, *library, result);
    if (!libraries.count)
        ilap_warn(result, "no_runtime", "found no %s. %s", ilap_onnxruntime.name,
                  ilap_onnxruntime.remedy);
    return result;
}
