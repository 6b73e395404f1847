/* Keeping the values of secret settings, and those in addresses, out of all that is shown or saved.
 */
#pragma once

#include "plan/values.h"

/* As ilap_values_of(), but with the secrets themselves. Only for an adapter. */
ilap_strings ilap_reveal_values(ilap_arena *arena, const ilap_assignments *list,
                                const ilap_setting *setting);

/* One argument as it was typed, which may be a variant with its flags. */
const char *ilap_hide_in_argument(ilap_arena *arena, const char *argument);

/* A whole command, as a shell would repeat it but for its secrets. */
const char *ilap_show_command(ilap_arena *arena, const ilap_strings *words);
