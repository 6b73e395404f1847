/* A text file, however it was saved. */
#pragma once

#include "core/base/buffer.h"
#include "core/base/error.h"

/* Its content as UTF-8 with no byte-order mark, from UTF-8 or UTF-16. A pipe will do. `wanted` is
 * what the file should be, such as "a profile". Errors name the path. */
bool ilap_read_document(ilap_arena *arena, const char *path, const char *wanted, size_t most_bytes,
                        ilap_buffer *text, ilap_error *error);

/* The name of the kind of UTF-16 that a text which starts so is in; NULL for any other. */
const char *ilap_wide_encoding(const void *bytes, size_t size);
