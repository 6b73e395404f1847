/* The words that the help, the manual page and the reference share. */
#pragma once

#include "cli/commands.h"

extern const char ilap_tagline[], ilap_about_variants[], ilap_about_environment[];
/* Each is a code and its meaning. An empty row ends them. */
extern const char *const ilap_exit_codes[][2];

/* "-t, --threads N", and if it `is_whole`, with "[no-]" for a switch and a star where commas sweep.
 */
const char *ilap_phrase_flag(ilap_arena *arena, const ilap_setting *setting, bool is_whole);
/* What it does, with its choices and its default. */
const char *ilap_phrase_flag_help(ilap_arena *arena, const ilap_setting *setting);
