/* Models named hf:OWNER/REPO[@REVISION]/PATH. */
#pragma once

#include "core/base/error.h"

bool ilap_is_hub_name(const char *name);

/* The file in Hugging Face's cache. If it is not there, Hugging Face's own client downloads it,
 * showing its progress on stderr. NULL on failure. */
const char *ilap_hub_resolve(ilap_arena *arena, const char *text, ilap_error *error);

/* The name of a file that lies beside the one that `text` names, in the very snapshot that
 * `resolved` is in. */
const char *ilap_hub_sibling(ilap_arena *arena, const char *text, const char *resolved,
                             const char *relative_path);
