/* Asking a runtime what devices it has, in a worker that loads no model. */
#pragma once

#include "model/backend.h"
#include "plan/values.h"
#include "runner/worker.h"

/* With a `provider`, tries that one instead. `facts` has what was heard, even on failure. */
bool ilap_probe(ilap_arena *arena, const ilap_backend *backend, const ilap_assignments *settings,
                const char *provider, ilap_worker_observer observer, ilap_facts *facts,
                ilap_error *error);
