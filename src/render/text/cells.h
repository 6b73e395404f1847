/* A table's cells, before they are laid out. */
#pragma once

#include "render/text/page.h"

/* How much a column matters. To fit a terminal, the least needed go first, from the right. */
typedef enum ilap_need {
    ILAP_NEEDED,
    ILAP_NAMES_ROW, /* needed, and repeated where a table is split; the first column always is */
    ILAP_WANTED,
    ILAP_USEFUL,
    ILAP_IF_ROOM, /* goes before any other column's text is broken */
    ILAP_DETAIL   /* waits for --verbose */
} ilap_need;

typedef struct ilap_cell {
    const char *text;
    ilap_style style;
    bool right;      /* aligned */
    bool spills;     /* runs on over the columns after it, and widens none */
    bool is_drawing; /* made of block characters, for a terminal alone */
    ilap_need need;  /* in a heading */
} ilap_cell;
typedef ILAP_LIST(ilap_cell) ilap_row;
typedef ILAP_LIST(ilap_row) ilap_grid; /* the first row is the heading */
