/* Asking a runtime for its devices, or for tokens, in a worker that opens no model. */
#pragma once

#include "measuring/runner/worker.h"
#include "requests/tokens.h"

/* With a `device`, tries that one instead. `facts` has what was heard, even on failure. */
bool ilap_probe(ilap_arena *arena, const ilap_backend *backend, const ilap_assignments *settings,
                const char *device, ilap_worker_observer observer, ilap_facts *facts,
                ilap_error *error);

ilap_engine_tokenizer ilap_tokenize_in_worker;

/* Waits until a remote variant's server is ready, and gives the variant a model of its own with
 * what the server says of it. On failure it gets a `fault`. */
void ilap_meet_server(ilap_arena *arena, ilap_variant *variant, ilap_worker_observer observer);
