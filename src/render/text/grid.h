/* Tables, for a terminal, Markdown or HTML. */
#pragma once

#include "render/text/cells.h"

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
/* For the column of the cell that was just added. */
void ilap_set_need(ilap_table *table, ilap_need need);
void ilap_end_row(ilap_table *table);

/* A column with nothing under its heading is left out. */
void ilap_say_grid(ilap_page *page, const ilap_grid *grid);
/* The same after an empty line, if it has any rows. */
void ilap_say_table(ilap_page *page, const ilap_table *table);
