/* --help, and the manual page, which has the same words. */
#pragma once

#include "render/text/page.h"

void ilap_say_help(ilap_page *page);
/* In roff. */
void ilap_write_manual(ilap_buffer *out);
