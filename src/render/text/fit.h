#pragma once

#include "render/text/cells.h"

/* Lays a table out within a terminal's width. It leaves out the columns that are least needed,
 * unless the page is verbose; breaks long text; and at last splits the table in several. */
void ilap_fit_grid(ilap_page *page, const ilap_grid *grid);
