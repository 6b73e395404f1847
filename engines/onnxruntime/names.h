/* Providers' names, as ONNX Runtime spells them. */
#pragma once

#include <stdbool.h>

#include "core/base/arena.h"

/* "QNNExecutionProvider" for "qnn". A name that is not known comes back as it is. */
const char *ilap_full_provider_name(ilap_arena *arena, const char *provider);

/* What to register a plugin as, which some take as their own name: the provider that its file is
 * named for, else the one that the user named, else the file's name. `provider` may be NULL. */
const char *ilap_plugin_name(ilap_arena *arena, const char *library, const char *provider);
/* Whether the variant runs on the plugin, as far as names tell, and not on a provider beside it. */
bool ilap_is_plugins_provider(ilap_arena *arena, const char *library, const char *provider);
