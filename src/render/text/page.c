#include "render/text/page.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

#include "core/base/text.h"
#include "render/text/escape.h"
#include "render/text/wrap.h"

enum { LABEL_HANGING = 2, CODE_INDENT = 4 };

size_t ilap_columns_of(const ilap_page *page) {
    return page->columns ? ILAP_MAX(page->columns, ILAP_FEWEST_COLUMNS) : ILAP_USUAL_COLUMNS;
}

bool ilap_shows_detail(const ilap_page *page) { return page->verbose || page->markup; }

static const char *const classes[] = {"", "bold", "dim", "good", "bad", "caution"};

static void add_marked_up(ilap_page *page, ilap_style style, const char *text) {
    ilap_buffer *out = &page->text;
    if (!*text) return;
    if (page->markup == ILAP_HTML) {
        if (style == ILAP_PLAIN)
            ilap_buffer_puts(out, ilap_html(out->arena, text));
        else
            ilap_buffer_printf(out, "<span class=\"%s\">%s</span>", classes[style],
                               ilap_html(out->arena, text));
        return;
    }
    /* Asterisks work only against a word. */
    bool is_bold = style != ILAP_PLAIN && style != ILAP_DIM,
         is_word = isalnum((unsigned char)*text) && isalnum((unsigned char)text[strlen(text) - 1]);
    if (is_bold) ilap_buffer_puts(out, is_word ? "**" : "<b>");
    ilap_add_markdown(out, text);
    if (is_bold) ilap_buffer_puts(out, is_word ? "**" : "</b>");
}

void ilap_add_styled(ilap_page *page, ilap_style style, const char *text) {
    static const char *const codes[] = {"", "1", "2", "1;32", "1;31", "1;33"};
    if (page->markup)
        add_marked_up(page, style, text);
    else if (page->color && style != ILAP_PLAIN && *text)
        ilap_buffer_printf(&page->text, "\033[%sm%s\033[0m", codes[style], text);
    else
        ilap_buffer_puts(&page->text, text);
}

void ilap_say(ilap_page *page, ilap_style style, const char *format, ...) {
    ilap_arena arena = {0};
    va_list arguments;
    va_start(arguments, format);
    const char *text = ilap_format_list(&arena, format, arguments);
    va_end(arguments);
    if (!page->in_line) page->line_start = page->text.size;
    if (page->markup == ILAP_HTML && !page->in_line) ilap_buffer_puts(&page->text, "<p>");
    page->in_line = true;
    ilap_add_styled(page, style, page->markup ? text : ilap_printable(&arena, text));
    ilap_arena_free(&arena);
}

void ilap_say_label(ilap_page *page, ilap_style style, const char *label) {
    ilap_say(page, style, "%s:", label);
    ilap_say(page, ILAP_PLAIN, " ");
    page->hanging = LABEL_HANGING;
}

static void break_line(ilap_page *page) {
    ilap_arena arena = {0};
    const char *line = ilap_buffer_text(&page->text) + page->line_start;
    size_t columns = ilap_columns_of(page),
           indent = ILAP_MIN(strspn(line, " ") + page->hanging, columns / 2);
    ilap_strings parts = ilap_wrap(&arena, line, columns, columns - indent, true);
    ilap_buffer_truncate(&page->text, page->line_start);
    ilap_buffer_puts(&page->text,
                     ilap_join(&arena, &parts, ilap_format(&arena, "\n%*s", (int)indent, "")));
    ilap_arena_free(&arena);
}

static bool ends_in_empty_line(const ilap_buffer *text) {
    return text->size < 2 || (text->data[text->size - 2] == '\n');
}

void ilap_end_line(ilap_page *page) {
    ilap_buffer *text = &page->text;
    if (page->in_line && !page->markup && !page->stays_whole) break_line(page);
    while (text->size && text->data[text->size - 1] == ' ')
        ilap_buffer_truncate(text, text->size - 1);
    if (page->markup == ILAP_HTML)
        ilap_buffer_puts(text, page->in_line ? "</p>\n" : "");
    else if (page->in_line)
        ilap_buffer_puts(text, page->markup ? "  \n" : "\n");
    else if (!ends_in_empty_line(text))
        ilap_buffer_puts(text, "\n");
    page->in_line = page->stays_whole = false;
    page->hanging = 0;
}

void ilap_end_page(ilap_page *page) {
    if (page->text.size && ends_in_empty_line(&page->text))
        ilap_buffer_truncate(&page->text, page->text.size - 1);
}

void ilap_keep_hint(ilap_page *page, const char *hint) {
    if (!page->hint) page->hint = hint;
}

void ilap_say_hint(ilap_page *page) {
    if (!page->hint) return;
    ilap_say_label(page, ILAP_DIM, "hint");
    ILAP_SAY_LINE(page, ILAP_DIM, "%s", page->hint);
    page->hint = NULL;
}

static void say_terminal_code(ilap_page *page, const ilap_strings *lines) {
    ilap_arena *arena = page->text.arena;
    ILAP_EACH (line, lines) {
        ilap_strings parts = ilap_wrap_code(arena, ilap_printable(arena, *line),
                                            ilap_columns_of(page) - CODE_INDENT);
        ILAP_EACH (part, &parts)
            ilap_buffer_printf(&page->text, "%*s%s\n", **part ? CODE_INDENT : 0, "", *part);
    }
}

void ilap_say_code(ilap_page *page, const char *language, const ilap_strings *lines) {
    ilap_buffer *out = &page->text, code = {.arena = out->arena}, fence = code;
    if (!page->markup) {
        say_terminal_code(page, lines);
        return;
    }
    ILAP_EACH (line, lines)
        ilap_buffer_printf(
            &code, "%s\n",
            (page->markup == ILAP_HTML ? ilap_html : ilap_printable)(out->arena, *line));
    const char *text = ilap_buffer_text(&code);
    for (ilap_buffer_puts(&fence, "```"); strstr(text, fence.data);) ilap_buffer_puts(&fence, "`");
    if (page->markup == ILAP_HTML)
        ilap_buffer_printf(out, "<pre>%s</pre>\n", text);
    else
        ilap_buffer_printf(out, "%s%.*s\n%s%s\n", fence.data,
                           (int)strspn(language, "abcdefghijklmnopqrstuvwxyz"), language, text,
                           fence.data);
}

void ilap_say_title(ilap_page *page, const char *title) {
    ilap_end_line(page);
    if (page->markup == ILAP_HTML) {
        ilap_buffer_printf(&page->text, "<h3>%s</h3>\n", ilap_html(page->text.arena, title));
        return;
    }
    ilap_say(page, ILAP_BOLD, "%s", title);
    ilap_end_line(page);
}
