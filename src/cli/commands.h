/* The one table of commands, for main, the help, the manual and completions. */
#pragma once

#include "cli/invocation.h"
#include "plan/usage.h"

typedef struct ilap_subcommand {
    const char *name;
    ilap_usage usage;
    unsigned kinds;
    ilap_exit_code (*function)(ilap_invocation *invocation);
    bool runs_models;
} ilap_subcommand;

/* The first is the one that runs when none is named. An empty row ends it. */
extern const ilap_subcommand *ilap_subcommands;

/* Makes the table, once the experiments are registered. */
void ilap_list_commands(void);
bool ilap_subcommand_takes(const ilap_subcommand *command, const ilap_setting *setting);
/* The same, less what a suite only passes on to its jobs, and inputs where there are no models. */
bool ilap_is_own_flag(const ilap_subcommand *command, const ilap_setting *setting);
/* NULL if there is none of this name. */
const ilap_subcommand *ilap_find_subcommand(const char *name);
