/* The one table of commands, for main, the help, the manual and completions. */
#pragma once

#include "cli/invocation.h"

typedef struct ilap_subcommand {
    const char *name, *operands, *help;
    unsigned kinds;
    ilap_exit_code (*function)(ilap_invocation *invocation);
} ilap_subcommand;

/* The first is the one that runs when none is named. An empty row ends it. */
extern const ilap_subcommand *ilap_subcommands;

/* Makes the table, once the experiments are registered. */
void ilap_list_commands(void);
bool ilap_subcommand_takes(const ilap_subcommand *command, const ilap_setting *setting);
