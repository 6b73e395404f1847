/* Every command, flag and measure, from their tables. */
#pragma once

#include "core/base/buffer.h"

/* In roff. */
void ilap_write_manual(ilap_buffer *out);
/* As docs/reference/commands.md. */
void ilap_write_reference(ilap_buffer *out);
