/* The user's tensor files, known by their content. Errors name the file. */
#pragma once

#include "core/tensor/picture.h"
#include "core/tensor/tensor.h"
#include "formats/signature.h"

typedef struct ilap_file_content {
    ilap_tensors tensors;
    ilap_picture picture; /* has pixels for an image, which has no tensors */
} ilap_file_content;

typedef struct ilap_cached_file {
    const char *path, *prefix;
    ilap_file_content content;
} ilap_cached_file;

/* Each path is read once, however many variants name it. */
typedef ILAP_LIST(ilap_cached_file) ilap_file_cache;

/* A .npy, .npz, TensorProto, PNG or JPEG file. With a `prefix` of "input" or "output", a folder
 * too: an ONNX test data set, whose PREFIX_N.pb files come in order, or one of NAME.npy files. */
bool ilap_read_tensor_file(ilap_arena *arena, ilap_file_cache *cache, const char *path,
                           const char *prefix, ilap_file_content *content, ilap_error *error);

/* The tensor in a set that is meant for the port at `position`: the one of its name or else its
 * `alias`, or failing those a nameless one in that place. NULL if there is none. */
const ilap_tensor *ilap_tensor_for(const ilap_tensors *set, const ilap_ports *ports,
                                   size_t position, const char *alias);
