/* Lines and tables, for a terminal, Markdown or HTML. All that goes in is escaped, so a name can
 * never act as markup or as an escape sequence. */
#pragma once

#include <stdbool.h>

#include "core/base/buffer.h"

typedef enum ilap_style {
    ILAP_PLAIN,
    ILAP_BOLD,
    ILAP_DIM,
    ILAP_GOOD,
    ILAP_BAD,
    ILAP_CAUTION
} ilap_style;

typedef struct ilap_page {
    ilap_buffer text;
    bool color;
    enum { ILAP_TERMINAL, ILAP_MARKDOWN, ILAP_HTML } markup;
    bool in_line;
} ilap_page;

void ilap_say(ilap_page *page, ilap_style style, const char *format, ...) ILAP_PRINTF(3);
/* The same, and ends the line. */
#define ILAP_SAY_LINE(page, ...) (ilap_say(page, __VA_ARGS__), ilap_end_line(page))
void ilap_end_line(ilap_page *page);
/* Starts a section. */
void ilap_say_title(ilap_page *page, const char *title);

/* Lines to be copied as they are. `language` is for Markdown. */
void ilap_say_code(ilap_page *page, const char *language, const ilap_strings *lines);

typedef struct ilap_cell {
    const char *text;
    ilap_style style;
    bool right;      /* aligned */
    bool spills;     /* runs on over the columns after it, and widens none */
    bool is_drawing; /* made of block characters, for a terminal alone */
} ilap_cell;
typedef ILAP_LIST(ilap_cell) ilap_row;
typedef ILAP_LIST(ilap_row) ilap_grid;

/* Builds a grid row by row. The heading comes with each cell, so that a column is written down in
 * one place. Start one as `{.arena = arena}`. */
typedef struct ilap_table {
    ilap_arena *arena;
    ilap_grid grid;
    ilap_row heading, row;
} ilap_table;

void ilap_add_cell(ilap_table *table, const char *heading, ilap_cell cell);
void ilap_add_text(ilap_table *table, const char *heading, const char *text, ilap_style style);
/* Aligned to the right. */
void ilap_add_figure(ilap_table *table, const char *heading, const char *text);
/* Empty for NaN. */
void ilap_add_time(ilap_table *table, const char *heading, double ns);
void ilap_end_row(ilap_table *table);

/* The first row is the heading. A column with nothing under its heading is left out. */
void ilap_say_grid(ilap_page *page, const ilap_grid *grid);
