#include "report/markdown.h"

#include "base/text.h"
#include "report/escape.h"
#include "report/heading.h"
#include "report/problems.h"
#include "report/view.h"
#include "result/json.h"

#include <string.h>

static void add_code(ilap_buffer *out, const char *text) {
    ilap_buffer fence = {.arena = out->arena};
    for (ilap_buffer_puts(&fence, "```"); strstr(text, fence.data);) ilap_buffer_puts(&fence, "`");
    ilap_buffer_printf(out, "%ssh\n%s\n%s\n", fence.data, ilap_printable(out->arena, text),
                       fence.data);
}

void ilap_report_markdown(ilap_buffer *out, const json_t *result) {
    ilap_page page = {.text = *out, .markup = ILAP_MARKDOWN};
    const char *command = ilap_get_text(result, "command");
    ilap_buffer_puts(&page.text, "### ");
    ilap_add_markdown(&page.text, ilap_phrase_title(out->arena, result));
    ilap_buffer_puts(&page.text, "\n\n");
    ilap_say_verdict(&page, result);
    ilap_end_line(&page);
    ilap_view_of(result)->tables(&page, result, false);
    ilap_end_line(&page);
    ilap_report_problems(&page, result);
    ilap_end_line(&page);
    if (ilap_get(result, "variants")) ilap_say_heading(&page, result, false);
    ilap_end_line(&page);
    if (command) add_code(&page.text, command);
    *out = page.text;
}
