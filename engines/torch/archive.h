/* PyTorch's files are zip archives whose entries lie in one folder of any name. */
#pragma once

#include "core/document/zip.h"

/* Whether an entry's name matches this wildcard pattern, in which "*" stands for folders too. */
bool ilap_torch_has_entry(ilap_bytes file, const char *pattern);

/* The first entry that matches, with a NUL after it; no data if there is none. The error continues
 * a sentence that starts with the file's name. */
bool ilap_torch_read_entry(ilap_arena *arena, ilap_bytes file, const char *pattern,
                           ilap_bytes *content, ilap_error *error);

/* The ilap_type for one of PyTorch's own numbers, its ScalarType; 0 if there is none. */
int32_t ilap_torch_type(int64_t scalar_type);
