/* Making anyone's text stay text. Control characters are spelled out in every format. */
#pragma once

#include "core/base/buffer.h"

/* For an element's content or a quoted attribute. NULL gives nothing. */
const char *ilap_html(ilap_arena *arena, const char *text);

/* Adds it to a line of GitHub's Markdown, where it will be no markup, link, mention or reference.
 */
void ilap_add_markdown(ilap_buffer *out, const char *text);

/* One field, which no spreadsheet takes for a formula. */
const char *ilap_csv_text(ilap_arena *arena, const char *text);
