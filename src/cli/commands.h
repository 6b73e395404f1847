/* The one table of commands, for main, the help, the manual and completions. */
#pragma once

#include "cli/console.h"
#include "plan/arguments.h"

typedef struct ilap_invocation {
    ilap_arena *arena;
    const char *command; /* its name */
    const char *command_line;
    const char *scratch;
    ilap_arguments arguments;
} ilap_invocation;

typedef struct ilap_subcommand {
    const char *name, *operands, *help;
    unsigned bit;
    ilap_exit_code (*function)(ilap_invocation *invocation);
} ilap_subcommand;

/* The first is the one that runs when none is named. An empty row ends it. */
extern const ilap_subcommand ilap_subcommands[];

ilap_exit_code ilap_command_measure(ilap_invocation *invocation);
ilap_exit_code ilap_command_devices(ilap_invocation *invocation);
ilap_exit_code ilap_command_suite(ilap_invocation *invocation);
ilap_exit_code ilap_command_report(ilap_invocation *invocation);
ilap_exit_code ilap_command_diff(ilap_invocation *invocation);
ilap_exit_code ilap_command_generate(ilap_invocation *invocation);
