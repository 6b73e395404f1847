#pragma once

#include "core/base/error.h"

/* The file's SHA-256 in hexadecimal, or NULL on failure. It also leaves the file in the page cache,
 * so that no variant's load time includes the disk. */
const char *ilap_hash_file(ilap_arena *arena, const char *path, ilap_error *error);

/* Until this is called again with NULL, each path is read only once, and its hash kept in `arena`.
 */
void ilap_remember_hashes(ilap_arena *arena);

/* For files that are too many, or too short-lived, to remember. */
const char *ilap_hash_file_afresh(ilap_arena *arena, const char *path, ilap_error *error);

enum { ILAP_HASH_SIZE = 65 }; /* with its NUL */

const char *ilap_hash_text(ilap_arena *arena, const char *text);
const char *ilap_hash_bytes(ilap_arena *arena, const void *bytes, size_t count);
