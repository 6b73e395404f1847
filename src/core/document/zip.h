/* Reading a zip archive that is in memory. */
#pragma once

#include <zip.h>

#include "core/platform/files.h"

bool ilap_is_zip(ilap_bytes file);
/* NULL if its index cannot be read. Free it with zip_discard(). */
zip_t *ilap_open_zip(ilap_bytes file);
/* Unpacks an entry, with a NUL after it. The error continues a sentence about the entry. */
bool ilap_unpack_entry(ilap_arena *arena, zip_t *archive, const zip_stat_t *entry,
                       ilap_bytes *content, ilap_error *error);
