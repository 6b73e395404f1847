/* Telling what a file is from its content. */
#pragma once

#include "platform/files.h"

/* Bits, so that a setting can name the kinds that it applies to. */
typedef enum ilap_model_kind {
    ILAP_MODEL_ONNX = 1,
    ILAP_MODEL_ADAPTER = 2, /* a shared library that implements adapter.h */
    ILAP_MODEL_GGUF = 4,
    ILAP_MODEL_CHAIN = 8, /* the graph of `inferlap dispatch`, which has no file */
    ILAP_MODEL_PYTHON = 16,
    ILAP_MODEL_TARGET = ILAP_MODEL_ADAPTER | ILAP_MODEL_PYTHON, /* the user's own code */
    /* Those that take tensors, but have no graph that declares them. */
    ILAP_MODEL_OPEN_INPUTS = ILAP_MODEL_TARGET,
} ilap_model_kind;

/* For any other file, the error says what it is instead. */
bool ilap_identify(const char *path, ilap_bytes file, ilap_model_kind *kind, ilap_error *error);

/* Fails for what stands in for a file after a download went wrong: nothing, a Git LFS pointer, or a
 * web page. `wanted` is what it should have been, such as "the model". */
bool ilap_check_not_placeholder(const char *path, ilap_bytes file, const char *wanted,
                                ilap_error *error);
