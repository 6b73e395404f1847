#pragma once

#include "cli/console.h"
#include "plan/arguments.h"

typedef struct ilap_invocation {
    ilap_arena *arena;
    const char *command_line;
    const char *scratch;
    ilap_arguments arguments;
} ilap_invocation;

ilap_exit_code ilap_command_run(const ilap_invocation *invocation);
ilap_exit_code ilap_command_devices(const ilap_invocation *invocation);
