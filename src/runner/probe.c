#include "runner/probe.h"

#include "base/units.h"
#include "model/places.h"
#include "runner/request.h"

/* Loading no model, a probe needs far less than a variant's timeout. */
#define PROBE_TIMEOUT_NS (30 * ILAP_S)

bool ilap_probe(ilap_arena *arena, const ilap_backend *backend, const ilap_assignments *settings,
                const char *provider, ilap_worker_observer observer, ilap_facts *facts,
                ilap_error *error) {
    const char *program = ilap_own_file(arena, "inferlap-worker", error);
    const ilap_assignment *timeout = ilap_lookup(settings, ILAP_SET_TIMEOUT);
    ilap_command command = {.arguments = {&program, 1, 0},
                            .environment = ilap_values_of(arena, settings, ILAP_SET_ENV)};
    ilap_worker worker;
    *facts = (ilap_facts){0};
    if (!program || !ilap_worker_start(&worker, &command, observer, error)) return false;

    ilap_strings overrides = ilap_backend_settings(arena, backend);
    ILAP_PUSH(arena, &overrides, ilap_format(arena, "provider=%s", provider ? provider : ""));
    ilap_begin_load_request(&worker.request, ILAP_MSG_PROBE, backend->adapter, "", settings,
                            &overrides);
    ilap_worker_send(&worker);
    ilap_reply reply;
    ilap_error ignored;
    bool sound =
        ilap_worker_await(&worker, arena, "probing",
                          timeout->source == ILAP_FROM_DEFAULT ? PROBE_TIMEOUT_NS : timeout->number,
                          0, &reply, error);
    ilap_worker_close(&worker, ILAP_CLOSING_NS, &ignored);
    *facts = reply.facts;
    return sound;
}
