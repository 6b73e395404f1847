/* The words of --help, which the manual page shares. */
#pragma once

#include "plan/settings.h"
#include "report/page.h"

extern const char ilap_tagline[], ilap_introduction[], ilap_examples[], ilap_environment_note[],
    ilap_exit_codes[];

/* "-t, --threads N *" */
const char *ilap_phrase_flag(ilap_arena *arena, ilap_setting_id id);
/* With its choices and its default. */
const char *ilap_phrase_help(ilap_arena *arena, ilap_setting_id id);

void ilap_say_help(ilap_page *page);
