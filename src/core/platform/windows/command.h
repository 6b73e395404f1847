/* A command in the form that CreateProcessW() takes. */
#pragma once

#include "core/platform/process.h"
#include "core/platform/windows/handles.h"

/* The child's C runtime splits it into these very arguments. */
wchar_t *ilap_command_line(ilap_arena *arena, const ilap_strings *arguments);

/* The tool's variables with the command's changes, and then `more`, which is KEY=VALUE. */
wchar_t *ilap_environment_block(ilap_arena *arena, const ilap_command *command, const char *more);
