/* What a command is given, and each command's function. */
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

ilap_exit_code ilap_command_measure(ilap_invocation *invocation);
ilap_exit_code ilap_command_devices(ilap_invocation *invocation);
ilap_exit_code ilap_command_suite(ilap_invocation *invocation);
ilap_exit_code ilap_command_report(ilap_invocation *invocation);
ilap_exit_code ilap_command_diff(ilap_invocation *invocation);
ilap_exit_code ilap_command_history(ilap_invocation *invocation);
ilap_exit_code ilap_command_generate(ilap_invocation *invocation);
