/* ONNX's TensorProto. */
#pragma once

#include "core/platform/files.h"
#include "inferlap/adapter.h"

typedef struct ilap_proto_header {
    ilap_tensor tensor;   /* name, type and shape; no data */
    const char *location; /* the file that holds the data, when that is external */
    uint64_t end_offset;  /* where the data ends in that file, as far as the header says */
} ilap_proto_header;

/* Reads all but the values. False if the message is malformed. */
bool ilap_read_proto_header(ilap_arena *arena, ilap_bytes message, ilap_proto_header *header);

bool ilap_read_proto(ilap_arena *arena, ilap_bytes message, ilap_tensor *tensor, ilap_error *error);
