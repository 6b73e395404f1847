/* Reading the small files of /proc and /sys. Each takes NULL for a file that is missing. */
#pragma once

#include "core/base/arena.h"

const char *ilap_read_in(ilap_arena *arena, const char *folder, const char *name);
/* The rest of the line that starts with `key` and then a colon or a space; NULL if none does. */
const char *ilap_proc_field(ilap_arena *arena, const char *text, const char *key);
double ilap_proc_number(const char *text);
