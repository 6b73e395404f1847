#pragma once

#include "cli/console.h"
#include "plan/arguments.h"

typedef struct ilap_invocation {
    ilap_arena *arena;
    const char *command_line;
    const char *scratch;
    ilap_arguments arguments;
} ilap_invocation;

ilap_exit_code ilap_command_run(ilap_invocation *invocation);
ilap_exit_code ilap_command_idle(ilap_invocation *invocation);
ilap_exit_code ilap_command_phases(ilap_invocation *invocation);
ilap_exit_code ilap_command_profile(ilap_invocation *invocation);
ilap_exit_code ilap_command_report(ilap_invocation *invocation);
ilap_exit_code ilap_command_diff(ilap_invocation *invocation);
ilap_exit_code ilap_command_dispatch(ilap_invocation *invocation);
ilap_exit_code ilap_command_devices(ilap_invocation *invocation);
