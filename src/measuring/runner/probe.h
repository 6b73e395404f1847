/* Asking a runtime what devices it has, in a worker that loads no model. */
#pragma once

#include "measuring/runner/worker.h"
#include "plan/engine.h"

/* With a `device`, tries that one instead. `facts` has what was heard, even on failure. */
bool ilap_probe(ilap_arena *arena, const ilap_backend *backend, const ilap_assignments *settings,
                const char *device, ilap_worker_observer observer, ilap_facts *facts,
                ilap_error *error);
