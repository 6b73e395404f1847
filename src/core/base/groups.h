/* Names gathered by a text that is true of them, so that each text is said once. */
#pragma once

#include "core/base/arena.h"

typedef struct ilap_group {
    const char *text;
    ilap_strings names;
} ilap_group;
typedef ILAP_LIST(ilap_group) ilap_groups; /* in the order that their texts first came */

/* Does nothing where the text is NULL. */
void ilap_add_to_group(ilap_arena *arena, ilap_groups *groups, const char *text, const char *name);
