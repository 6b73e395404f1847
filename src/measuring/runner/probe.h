/* Asking a runtime for its devices, or for tokens, in a worker that opens no model. */
#pragma once

#include "measuring/runner/worker.h"
#include "requests/tokens.h"

/* With a `device`, tries that one instead. `facts` has what was heard, even on failure. */
bool ilap_probe(ilap_arena *arena, const ilap_backend *backend, const ilap_assignments *settings,
                const char *device, ilap_worker_observer observer, ilap_facts *facts,
                ilap_error *error);

ilap_engine_tokenizer ilap_tokenize_in_worker;
