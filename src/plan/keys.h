/* Settings as the keys of a YAML map, in a profile or a suite. */
#pragma once

#include "core/document/tree.h"
#include "plan/settings.h"

/* The setting that a key names, with hyphens or underscores, or by its short flag. `others` are the
 * further keys that the map may have, for "did you mean". */
bool ilap_find_key(ilap_arena *arena, const ilap_tree *entry, const char *const *others,
                   const ilap_setting **found, ilap_error *error);

/* The entry's values as they would be typed after the flag, one for each time that it would be
 * given. Variables are expanded, and paths lead from the current folder. A null gives none. */
bool ilap_read_key(ilap_arena *arena, const ilap_tree *entry, const ilap_setting *setting,
                   ilap_strings *values, ilap_error *error);

/* Whether a setting's value stands for a file, which would then be at `path`. */
bool ilap_names_path(const ilap_setting *setting, const char *value, const char *path);
