/* Reads the Protocol Buffers wire format in place. A field that is skipped is never touched, which
 * is how a model's graph is read without its weights. */
#pragma once

#include "core/platform/files.h"

enum { ILAP_PB_VARINT = 0, ILAP_PB_FIXED64 = 1, ILAP_PB_BYTES = 2, ILAP_PB_FIXED32 = 5 };

typedef struct ilap_pb_reader {
    ilap_bytes rest;
    bool broken;
    uint64_t missing_bytes; /* nonzero when what broke it is a field that runs past the end */
} ilap_pb_reader;

typedef struct ilap_pb_field {
    uint64_t number;
    int wire_type;
    uint64_t value;   /* of a varint; otherwise 0 */
    ilap_bytes bytes; /* the field's content, whatever its type */
} ilap_pb_field;

/* False at the end, or once the reader is broken. */
bool ilap_pb_next(ilap_pb_reader *reader, ilap_pb_field *field);

/* The next of a run of varints. Given a field's bytes, it reads a repeated integer field whether
 * that is packed or not. */
bool ilap_pb_varint(ilap_pb_reader *reader, uint64_t *value);

const char *ilap_pb_string(ilap_arena *arena, const ilap_pb_field *field);

/* The content of the last field of this number that holds bytes. */
bool ilap_pb_find(ilap_bytes message, uint64_t number, ilap_bytes *content);
