#include "render/text/grid.h"

#include <math.h>

#include "core/base/units.h"
#include "render/text/fit.h"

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

void ilap_set_need(ilap_table *table, ilap_need need) {
    table->heading.items[table->row.count - 1].need = need;
}

void ilap_end_row(ilap_table *table) {
    if (!table->grid.count) ILAP_PUSH(table->arena, &table->grid, {0});
    ILAP_PUSH(table->arena, &table->grid, table->row);
    table->grid.items[0] = table->heading;
    table->row = (ilap_row){0};
}

static size_t count_shown(const bool *is_shown, size_t from, size_t columns) {
    size_t count = 0;
    for (size_t column = from; column < columns; column++) count += is_shown[column];
    return count;
}

static void say_html_row(ilap_page *page, const ilap_row *row, bool is_heading,
                         const bool *is_shown, size_t columns) {
    const char *tag = is_heading ? "th" : "td";
    ilap_buffer_puts(&page->text, "<tr>");
    for (size_t column = 0; column < columns; column++) {
        ilap_cell cell = column < row->count ? row->items[column] : (ilap_cell){0};
        if (!is_shown[column] && !cell.spills) continue;
        ilap_buffer_printf(&page->text, "<%s%s", tag, cell.right ? " class=\"right\"" : "");
        if (cell.spills)
            ilap_buffer_printf(&page->text, " colspan=\"%zu\"",
                               ILAP_MAX(count_shown(is_shown, column, columns), 1));
        ilap_buffer_puts(&page->text, ">");
        ilap_add_styled(page, is_heading ? ILAP_PLAIN : cell.style, cell.text ? cell.text : "");
        ilap_buffer_printf(&page->text, "</%s>", tag);
        if (cell.spills) break;
    }
    ilap_buffer_puts(&page->text, "</tr>\n");
}

static void say_markdown_row(ilap_page *page, const ilap_row *row, bool is_rule,
                             const bool *is_shown, size_t columns) {
    const char *spill = NULL;
    for (size_t column = 0; column < columns; column++) {
        ilap_cell cell = column < row->count ? row->items[column] : (ilap_cell){0};
        const char *text = cell.text ? cell.text : "";
        if (cell.spills) spill = text;
        if (!is_shown[column]) continue;
        ilap_buffer_puts(&page->text, !is_rule ? "| " : cell.right ? "|--:" : "|---");
        if (is_rule) continue;
        for (; *text == ' '; text++) ilap_buffer_puts(&page->text, "&ensp;");
        ilap_add_styled(page, cell.style, spill ? spill : text);
        ilap_buffer_puts(&page->text, " ");
        spill = NULL;
    }
    ilap_buffer_puts(&page->text, "|\n");
}

static void say_marked_up_grid(ilap_page *page, const ilap_grid *grid, bool *is_shown,
                               size_t columns) {
    ILAP_EACH (row, grid)
        for (size_t column = 0; column < row->count; column++) {
            if (row->items[column].is_drawing) is_shown[column] = false;
            if (row->items[column].spills && !count_shown(is_shown, column, columns))
                is_shown[column] = true;
        }
    ilap_end_line(page);
    if (page->markup == ILAP_HTML) ilap_buffer_puts(&page->text, "<div class=\"scroll\"><table>\n");
    ILAP_EACH (row, grid) {
        if (page->markup == ILAP_HTML)
            say_html_row(page, row, row == grid->items, is_shown, columns);
        else
            say_markdown_row(page, row, false, is_shown, columns);
        if (page->markup == ILAP_MARKDOWN && row == grid->items)
            say_markdown_row(page, row, true, is_shown, columns);
    }
    ilap_buffer_puts(&page->text, page->markup == ILAP_HTML ? "</table></div>\n" : "\n");
}

void ilap_say_grid(ilap_page *page, const ilap_grid *grid) {
    size_t columns = 0;
    if (!grid->count) return;
    if (!page->markup) {
        ilap_fit_grid(page, grid);
        return;
    }
    ILAP_EACH (row, grid) columns = ILAP_MAX(columns, row->count);
    bool *is_shown = ILAP_NEW(page->text.arena, bool, columns);
    for (const ilap_row *row = grid->items + 1; row < grid->items + grid->count; row++)
        ILAP_EACH (cell, row)
            is_shown[ILAP_INDEX(cell, row)] |= cell->text && *cell->text && !cell->spills;
    say_marked_up_grid(page, grid, is_shown, columns);
}

void ilap_say_table(ilap_page *page, const ilap_table *table) {
    if (table->grid.count) ilap_end_line(page);
    ilap_say_grid(page, &table->grid);
}
