#include "render/text/page.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "render/text/escape.h"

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

static void add_styled(ilap_page *page, ilap_style style, const char *printable) {
    static const char *const codes[] = {"", "1", "2", "1;32", "1;31", "1;33"};
    if (page->color && style != ILAP_PLAIN && *printable)
        ilap_buffer_printf(&page->text, "\033[%sm%s\033[0m", codes[style], printable);
    else
        ilap_buffer_puts(&page->text, printable);
}

void ilap_say(ilap_page *page, ilap_style style, const char *format, ...) {
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (page->markup == ILAP_HTML && !page->in_line) ilap_buffer_puts(&page->text, "<p>");
    page->in_line = true;
    if (page->markup)
        add_marked_up(page, style, text);
    else
        add_styled(page, style, ilap_printable(page->text.arena, text));
}

void ilap_end_line(ilap_page *page) {
    ilap_buffer *text = &page->text;
    while (text->size && text->data[text->size - 1] == ' ')
        ilap_buffer_truncate(text, text->size - 1);
    bool was_in_line = page->in_line;
    page->in_line = false;
    if (page->markup == ILAP_HTML)
        ilap_buffer_puts(text, was_in_line ? "</p>\n" : "");
    else if (page->markup == ILAP_MARKDOWN && was_in_line)
        ilap_buffer_puts(text, "  \n");
    else if (!page->markup || (text->size > 1 && text->data[text->size - 2] != '\n'))
        ilap_buffer_puts(text, "\n");
}

void ilap_say_code(ilap_page *page, const char *language, const ilap_strings *lines) {
    ilap_buffer *out = &page->text, code = {.arena = out->arena}, fence = code;
    ILAP_EACH (line, lines) {
        const char *printable = ilap_printable(out->arena, *line);
        ilap_buffer_printf(&code, "%s%s\n", page->markup ? "" : "    ",
                           page->markup == ILAP_HTML ? ilap_html(out->arena, printable)
                                                     : printable);
    }
    const char *text = ilap_buffer_text(&code);
    for (ilap_buffer_puts(&fence, "```"); strstr(text, fence.data);) ilap_buffer_puts(&fence, "`");
    if (page->markup == ILAP_HTML)
        ilap_buffer_printf(out, "<pre>%s</pre>\n", text);
    else if (page->markup)
        ilap_buffer_printf(out, "%s%.*s\n%s%s\n", fence.data,
                           (int)strspn(language, "abcdefghijklmnopqrstuvwxyz"), language, text,
                           fence.data);
    else
        ilap_buffer_puts(out, text);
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

void ilap_add_cell(ilap_table *table, const char *heading, ilap_cell cell) {
    if (table->heading.count == table->row.count && !cell.spills)
        ILAP_PUSH(table->arena, &table->heading,
                  {.text = heading, .style = ILAP_DIM, .right = cell.right});
    ILAP_PUSH(table->arena, &table->row, cell);
}

void ilap_add_text(ilap_table *table, const char *heading, const char *text, ilap_style style) {
    ilap_add_cell(table, heading, (ilap_cell){.text = text, .style = style});
}

void ilap_add_figure(ilap_table *table, const char *heading, const char *text) {
    ilap_add_cell(table, heading, (ilap_cell){.text = text, .right = true});
}

void ilap_add_time(ilap_table *table, const char *heading, double ns) {
    ilap_add_figure(table, heading, isfinite(ns) ? ilap_format_duration(table->arena, ns) : NULL);
}

void ilap_end_row(ilap_table *table) {
    if (!table->grid.count) ILAP_PUSH(table->arena, &table->grid, {0});
    ILAP_PUSH(table->arena, &table->grid, table->row);
    table->grid.items[0] = table->heading;
    table->row = (ilap_row){0};
}

static const char *shown(ilap_arena *arena, const ilap_cell *cell) {
    return ilap_printable(arena, cell->text ? cell->text : "");
}

static size_t column_width(ilap_arena *arena, const ilap_grid *grid, size_t column) {
    size_t width = 0;
    for (size_t i = grid->count; i-- > 0;) {
        const ilap_row *row = &grid->items[i];
        if (column >= row->count || row->items[column].spills || (i == 0 && !width)) continue;
        size_t needed = ilap_text_width(shown(arena, &row->items[column]));
        width = ILAP_MAX(width, needed);
    }
    return width;
}

static size_t count_shown(const size_t *widths, size_t from, size_t columns) {
    size_t count = 0;
    for (size_t column = from; column < columns; column++) count += widths[column] > 0;
    return count;
}

static void say_html_row(ilap_page *page, const ilap_row *row, bool is_heading,
                         const size_t *widths, size_t columns) {
    const char *tag = is_heading ? "th" : "td";
    ilap_buffer_puts(&page->text, "<tr>");
    for (size_t column = 0; column < columns; column++) {
        ilap_cell cell = column < row->count ? row->items[column] : (ilap_cell){0};
        if (!widths[column] && !cell.spills) continue;
        ilap_buffer_printf(&page->text, "<%s%s", tag, cell.right ? " class=\"right\"" : "");
        if (cell.spills)
            ilap_buffer_printf(&page->text, " colspan=\"%zu\"",
                               ILAP_MAX(count_shown(widths, column, columns), 1));
        ilap_buffer_puts(&page->text, ">");
        add_marked_up(page, is_heading ? ILAP_PLAIN : cell.style, cell.text ? cell.text : "");
        ilap_buffer_printf(&page->text, "</%s>", tag);
        if (cell.spills) break;
    }
    ilap_buffer_puts(&page->text, "</tr>\n");
}

static void say_markdown_row(ilap_page *page, const ilap_row *row, bool is_rule,
                             const size_t *widths, size_t columns) {
    const char *spill = NULL;
    for (size_t column = 0; column < columns; column++) {
        ilap_cell cell = column < row->count ? row->items[column] : (ilap_cell){0};
        const char *text = cell.text ? cell.text : "";
        if (cell.spills) spill = text;
        if (!widths[column]) continue;
        ilap_buffer_puts(&page->text, !is_rule ? "| " : cell.right ? "|--:" : "|---");
        if (is_rule) continue;
        for (; *text == ' '; text++) ilap_buffer_puts(&page->text, "&ensp;");
        add_marked_up(page, cell.style, spill ? spill : text);
        ilap_buffer_puts(&page->text, " ");
        spill = NULL;
    }
    ilap_buffer_puts(&page->text, "|\n");
}

static void say_marked_up_grid(ilap_page *page, const ilap_grid *grid, size_t *widths,
                               size_t columns) {
    ILAP_EACH (row, grid)
        for (size_t column = 0; column < row->count; column++) {
            if (row->items[column].is_drawing) widths[column] = 0;
            if (row->items[column].spills && !count_shown(widths, column, columns))
                widths[column] = 1;
        }
    ilap_end_line(page);
    if (page->markup == ILAP_HTML) ilap_buffer_puts(&page->text, "<div class=\"scroll\"><table>\n");
    ILAP_EACH (row, grid) {
        if (page->markup == ILAP_HTML)
            say_html_row(page, row, row == grid->items, widths, columns);
        else
            say_markdown_row(page, row, false, widths, columns);
        if (page->markup == ILAP_MARKDOWN && row == grid->items)
            say_markdown_row(page, row, true, widths, columns);
    }
    ilap_buffer_puts(&page->text, page->markup == ILAP_HTML ? "</table></div>\n" : "\n");
}

void ilap_say_grid(ilap_page *page, const ilap_grid *grid) {
    ilap_arena *arena = page->text.arena;
    size_t columns = 0;
    ILAP_EACH (row, grid) columns = ILAP_MAX(columns, row->count);
    size_t *widths = ILAP_NEW(arena, size_t, columns);
    for (size_t column = 0; column < columns; column++)
        widths[column] = column_width(arena, grid, column);
    if (page->markup) {
        if (grid->count) say_marked_up_grid(page, grid, widths, columns);
        return;
    }
    ILAP_EACH (row, grid) {
        for (size_t column = 0; column < row->count; column++) {
            const ilap_cell *cell = &row->items[column];
            if (!widths[column] && !cell->spills) continue;
            const char *text = shown(arena, cell);
            int gap = cell->spills ? 0 : (int)(widths[column] - ilap_text_width(text));
            ilap_buffer_printf(&page->text, "%*s", cell->right ? gap : 0, "");
            add_styled(page, cell->style, text);
            ilap_buffer_printf(&page->text, "%*s", 2 + (cell->right ? 0 : gap), "");
        }
        ilap_end_line(page);
    }
}
