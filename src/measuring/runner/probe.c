#include "measuring/runner/probe.h"

#include <math.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "discovery/places.h"
#include "measuring/runner/start.h"
#include "plan/command_settings.h"
#include "plan/variant_settings.h"

/* Loading no model, a probe needs far less than a variant's timeout. */
#define PROBE_TIMEOUT_NS (30 * ILAP_S)

/* One request to a worker of its own. */
static bool ask_worker(ilap_arena *arena, ilap_message_type type, const ilap_backend *backend,
                       ilap_model *model, const ilap_assignments *settings, ilap_strings *overrides,
                       double timeout_ns, ilap_worker_observer observer, ilap_facts *facts,
                       ilap_error *error) {
    const ilap_engine *engine = backend->engine;
    const char *program = ilap_find_worker(arena, engine->worker, error);
    ilap_command command = {.environment = ilap_values_of(arena, settings, &ilap_env_setting)};
    if (engine->start_worker)
        engine->start_worker(
            arena, &(ilap_variant){.model = model, .settings = *settings, .backend = *backend},
            &command, overrides);
    ILAP_PUSH(arena, &command.arguments, program);
    ilap_worker worker;
    *facts = (ilap_facts){0};
    if (!program || !ilap_worker_start(&worker, &command, observer, error)) return false;
    ilap_begin_load_request(&worker.request, type, (ilap_worker_role){0}, backend->adapter,
                            model ? model->file.path : NULL, settings, overrides);
    ilap_worker_send(&worker);
    ilap_reply reply;
    ilap_error ignored;
    bool sound =
        ilap_worker_await(&worker, arena, type == ILAP_MSG_PROBE ? "probing" : "tokenizing",
                          timeout_ns, 0, &reply, error);
    ilap_worker_close(&worker, ILAP_CLOSING_NS, &ignored);
    *facts = reply.facts;
    return sound;
}

bool ilap_probe(ilap_arena *arena, const ilap_backend *backend, const ilap_assignments *settings,
                const char *device, ilap_worker_observer observer, ilap_facts *facts,
                ilap_error *error) {
    const ilap_assignment *timeout = ilap_lookup(settings, &ilap_timeout_setting);
    ilap_strings overrides = ilap_backend_settings(arena, backend);
    const ilap_setting *chooser = backend->engine->probe_setting;
    if (chooser)
        ILAP_PUSH(arena, &overrides,
                  ilap_format(arena, "%s=%s", chooser->name, device ? device : ""));
    return ask_worker(arena, ILAP_MSG_PROBE, backend, NULL, settings, &overrides,
                      timeout->source == ILAP_FROM_DEFAULT ? PROBE_TIMEOUT_NS : timeout->number,
                      observer, facts, error);
}

static void ignore_tick(void *context) { (void)context; }

bool ilap_tokenize_in_worker(ilap_arena *arena, const ilap_variant *variant, const char *texts,
                             const char *ids, ilap_error *error) {
    ilap_strings overrides = ilap_backend_settings(arena, &variant->backend);
    ilap_facts facts;
    ILAP_PUSH(arena, &overrides, ilap_format(arena, "texts=%s", texts));
    ILAP_PUSH(arena, &overrides, ilap_format(arena, "ids=%s", ids));
    return ask_worker(arena, ILAP_MSG_TOKENIZE, &variant->backend, variant->model,
                      &variant->settings, &overrides,
                      ilap_number_of(&variant->settings, &ilap_timeout_setting, 0),
                      (ilap_worker_observer){.tick = ignore_tick}, &facts, error) ||
           ILAP_CONTEXT(error, "%s", variant->model->name);
}

void ilap_meet_server(ilap_arena *arena, ilap_variant *variant, ilap_worker_observer observer) {
    ilap_strings overrides = {0}, notes = {0};
    ilap_facts facts;
    ilap_error error;
    ilap_model *model = ILAP_NEW(arena, ilap_model, 1);
    *model = *variant->model;
    variant->model = model;
    /* The adapter bounds each of its own waits. */
    bool sound = ask_worker(arena, ILAP_MSG_PROBE, &variant->backend, model, &variant->settings,
                            &overrides, INFINITY, observer, &facts, &error);
    ILAP_EACH (fact, &facts)
        if (fact->kind == ILAP_FACT_NOTE)
            ILAP_PUSH(arena, &notes, ilap_format(arena, "%s=%s", fact->key, fact->value));
    if (sound && variant->backend.engine->read_notes(arena, &notes, model, &error)) return;
    variant->fault = ilap_trim(arena, error.message);
    variant->remedy = ilap_strdup(arena, error.hint);
}
