#include "render/text/markdown.h"

#include <string.h>

#include "core/base/text.h"
#include "render/text/escape.h"
#include "render/text/heading.h"
#include "render/text/problems.h"
#include "render/text/view.h"

static void add_code(ilap_buffer *out, const char *text) {
    ilap_buffer fence = {.arena = out->arena};
    for (ilap_buffer_puts(&fence, "```"); strstr(text, fence.data);) ilap_buffer_puts(&fence, "`");
    ilap_buffer_printf(out, "%ssh\n%s\n%s\n", fence.data, ilap_printable(out->arena, text),
                       fence.data);
}

void ilap_report_markdown(ilap_buffer *out, const ilap_result *result) {
    ilap_page page = {.text = *out, .markup = ILAP_MARKDOWN};
    const char *command = result->command;
    ilap_buffer_puts(&page.text, "### ");
    ilap_add_markdown(&page.text, ilap_phrase_title(out->arena, result));
    ilap_buffer_puts(&page.text, "\n\n");
    ilap_say_verdict(&page, result);
    ilap_end_line(&page);
    ilap_say_tables(&page, result, false);
    ilap_end_line(&page);
    ilap_report_problems(&page, result);
    ilap_end_line(&page);
    if (result->variants.items) ilap_say_heading(&page, result, false);
    ilap_end_line(&page);
    if (command) add_code(&page.text, command);
    *out = page.text;
}
