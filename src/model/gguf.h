/* A GGUF file's header, read without its weights. */
#pragma once

#include "platform/files.h"

typedef struct ilap_gguf {
    uint64_t parts, part; /* of a split model, the second counted from 0; no parts otherwise */
    uint64_t positions;   /* rows of a learned position table, which no context can exceed; or 0 */
} ilap_gguf;

/* An error's message continues a sentence that starts with the file's name. */
bool ilap_read_gguf(ilap_bytes file, ilap_gguf *gguf, ilap_error *error);

/* The length of the path before "-00001-of-00003.gguf"; 0 if it does not end so. */
size_t ilap_gguf_split_stem(const char *path);

/* The file name of another part. The path must have a split stem. */
const char *ilap_gguf_part_name(ilap_arena *arena, const char *path, uint64_t part, uint64_t parts);
