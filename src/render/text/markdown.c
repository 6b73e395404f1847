#include "render/text/markdown.h"

#include "render/text/conditions.h"
#include "render/text/escape.h"
#include "render/text/problems.h"
#include "render/text/view.h"

void ilap_report_markdown(ilap_buffer *out, const ilap_result *result) {
    ilap_page page = {.text = *out, .markup = ILAP_MARKDOWN};
    const char *command = result->command;
    ilap_buffer_puts(&page.text, "### ");
    ilap_add_markdown(&page.text, ilap_phrase_title(out->arena, result));
    ilap_buffer_puts(&page.text, "\n\n");
    ilap_say_verdict(&page, result);
    ilap_end_line(&page);
    ilap_say_tables(&page, result);
    ilap_end_line(&page);
    ilap_report_problems(&page, result);
    ilap_end_line(&page);
    if (result->variants.items) ilap_say_conditions(&page, result);
    ilap_end_line(&page);
    if (command) ilap_say_code(&page, "sh", &(ilap_strings){&command, 1, 0});
    *out = page.text;
}
