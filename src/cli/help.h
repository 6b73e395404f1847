/* -h, --help and `inferlap help TOPIC`. */
#pragma once

#include "cli/commands.h"

/* With no `command`, the list of them. Unless it `is_whole`, it is one screen. */
void ilap_say_help(ilap_page *page, const ilap_subcommand *command, bool is_whole);
/* The measures, or an engine's flags. */
bool ilap_say_topic(ilap_page *page, const char *topic, ilap_error *error);
