/* Completions of commands, of each command's flags, and of their values. */
#pragma once

#include "core/base/buffer.h"

void ilap_write_bash(ilap_buffer *out);
void ilap_write_zsh(ilap_buffer *out);
void ilap_write_fish(ilap_buffer *out);
void ilap_write_powershell(ilap_buffer *out);
