#include "report/page.h"

#include "base/text.h"
#include "base/units.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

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
    add_styled(page, style, ilap_printable(page->text.arena, text));
}

void ilap_end_line(ilap_page *page) {
    ilap_buffer *text = &page->text;
    while (text->size && text->data[text->size - 1] == ' ')
        ilap_buffer_truncate(text, text->size - 1);
    ilap_buffer_puts(text, "\n");
}

void ilap_say_title(ilap_page *page, const char *title) {
    ilap_end_line(page);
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

void ilap_say_grid(ilap_page *page, const ilap_grid *grid) {
    ilap_arena *arena = page->text.arena;
    size_t columns = 0;
    ILAP_EACH (row, grid) columns = ILAP_MAX(columns, row->count);
    size_t *widths = ILAP_NEW(arena, size_t, columns);
    for (size_t column = 0; column < columns; column++)
        widths[column] = column_width(arena, grid, column);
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
