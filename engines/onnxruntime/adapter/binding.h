/* Calls through an I/O binding: for --io-binding, and for a provider that replays a captured graph.
 *
 * A replay looks at none of a call's arguments. It reads and writes the device addresses that it
 * captured, so those tensors are made once, and each request's values are copied into them. */
#pragma once

#include "device.h"

typedef struct ort_binding ort_binding;

/* NULL after telling the host why. The session must outlive it. */
ort_binding *ort_open_binding(const ort_session *session);
void ort_close_binding(ort_binding *binding);

/* `values` are the same inputs, on the host. Both must stay valid until the next call of this. */
bool ort_bind_inputs(ort_binding *binding, const ilap_tensor *inputs, OrtValue **values,
                     size_t count);
/* Returns when the device is done. `outputs` is filled if bringing them over is part of a call. */
bool ort_run_bound(ort_binding *binding, OrtValue **outputs);
/* Replaces `outputs` with those of the latest call, on the host. */
bool ort_fetch_bound_outputs(ort_binding *binding, OrtValue **outputs);

/* What is copied within a call: "both", "inputs", "outputs" or "none". */
const char *ort_bound_copies(const ort_binding *binding);
