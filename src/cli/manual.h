#pragma once

#include "base/buffer.h"

/* The manual page, in roff. */
void ilap_write_manual(ilap_buffer *out);
