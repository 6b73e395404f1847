/* A signature's inputs and outputs, in the buffers that its device wants. */
#pragma once

#include "library.h"

typedef struct lrt_side {
    size_t count;
    const char **names;
    LiteRtRankedTensorType *types;
    LiteRtTensorBuffer *buffers;
} lrt_side;

typedef struct lrt_buffers {
    LiteRtCompiledModel compiled;
    size_t signature;
    lrt_side inputs, outputs;
} lrt_buffers;

/* For the signature that the setting "entry" names, at the sizes in the file. */
bool lrt_open_buffers(LiteRtModel model, LiteRtCompiledModel compiled, lrt_buffers *buffers);
void lrt_close_buffers(lrt_buffers *buffers);

bool lrt_has_shapes(const lrt_buffers *buffers, const ilap_tensor *inputs, size_t count);
/* Gives the model these inputs' shapes, and makes every buffer anew. */
bool lrt_resize(lrt_buffers *buffers, const ilap_tensor *inputs, size_t count);
bool lrt_write_inputs(const lrt_buffers *buffers, const ilap_tensor *inputs, size_t count);
/* A GPU only queues what is written. This returns once the inputs have reached it. */
bool lrt_await_inputs(const lrt_buffers *buffers);
/* Whether any of these buffers is plain memory, which another device has to copy. */
bool lrt_uses_host_memory(const lrt_side *side);
/* Returns once the device has finished, and the outputs are in the host's memory. Gives each to
 * `use`, if that is not NULL; its type is 0 if inferlap has none for it. */
typedef void lrt_output_user(const ilap_tensor *output, void *context);
bool lrt_fetch_outputs(const lrt_buffers *buffers, lrt_output_user *use, void *context);
